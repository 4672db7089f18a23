package ir

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/mir"
)

var opcodes = sync.OnceValue(func() map[string]Opcode {
	named := map[string]Opcode{}
	for op, name := range opcodeNames {
		named[name] = Opcode(op)
	}
	return named
})

// readInstr returns nil after an error.
//
//	[ %name = ] [ tail ] opcode operands trailer
func (r *reader) readInstr() *Instr {
	instr, name := &Instr{Pos: r.pos(), Type: special("void")}, ""
	if r.What = "instruction"; r.Kind == irlex.LocalName && r.Peek() == "=" {
		name = r.Take()
		r.Next()
	}
	if (r.Is("tail") || r.Is("musttail") || r.Is("notail")) && r.Peek() == "call" {
		instr.Tail = r.Take()
	}
	var known bool
	if instr.Op, known = opcodes()[r.Token()]; !known {
		switch r.Token() {
		case "":
			r.Unexpected()
		case "invoke", "callbr", "resume", "landingpad", "catchswitch", "catchpad", "catchret",
			"cleanuppad", "cleanupret", "uselistorder":
			r.refuse(r.pos(), "'"+r.Token()+"'")
		}
		r.fail(r.pos(), "'%.40s' is not an instruction", r.Shown())
		return nil
	}
	r.What = r.Take()
	r.readOperands(instr)
	if r.readTrailer(instr); r.Err != nil {
		return nil
	}
	if !IsVoid(instr.Type) {
		instr.Name = r.bind(instr.Pos, name, instr)
	} else if name != "" {
		r.fail(instr.Pos, "this %s gives no value to call '%s'", instr.Op, name)
	}
	return instr
}

func (r *reader) readOperands(instr *Instr) {
	switch op := instr.Op; {
	case op.IsBinary() || op == ICmp || op == FCmp:
		r.readPair(instr)
	case op == Alloca || op == Load || op == GetElementPtr:
		r.readMemory(instr)
	case op == Switch || op == IndirectBr:
		r.readTable(instr)
	case op == VAArg:
		instr.Operands = []Value{r.operand()}
		r.Expect(",")
		instr.Type = r.typ()
	case op == Phi:
		r.readPhi(instr)
	case op == Call:
		r.readCall(instr)
	case op != Fence: // which has only a trailer
		r.readList(instr)
	}
}

func (r *reader) readTrailer(instr *Instr) {
	var attrs Attrs
	attrs, instr.Attachments = r.trailer()
	for _, attr := range attrs {
		ordering := mir.Ordering(max(slices.Index(orderingNames[:], attr.Name), 0))
		isAtomic := instr.Op == Fence || instr.Op == CmpXchg || instr.Op == AtomicRMW || instr.Flags.Has("atomic")
		switch {
		case attr.Name == "align" && Alloca <= instr.Op && instr.Op <= AtomicRMW:
			instr.Align = Attrs{attr}.Align()
		case attr.Name == "syncscope" && isAtomic:
			instr.SyncScope = irlex.Unquote(attr.Arg)
		case ordering != mir.NotAtomic && isAtomic && instr.Ordering == mir.NotAtomic:
			instr.Ordering = ordering
		case ordering != mir.NotAtomic && instr.Op == CmpXchg:
			instr.FailureOrdering = ordering
		case attr.Name == "addrspace" && instr.Op == Alloca:
			r.refuse(instr.Pos, "an alloca with an address space")
		default:
			r.fail(instr.Pos, "unexpected '%.40s' in this %s", attr.Name, instr.Op)
		}
	}
}

// lastFlag removes the last flag of instr, and returns it if it is one of the choices.
func (r *reader) lastFlag(instr *Instr, choices string) string {
	n := len(instr.Flags) - 1
	if n < 0 || !slices.Contains(strings.Fields(choices), instr.Flags[n].Name) {
		r.fail(instr.Pos, "%s needs one of: %s", instr.Op, choices)
		return ""
	}
	name := instr.Flags[n].Name
	instr.Flags = instr.Flags[:n]
	return name
}

// flag... type value , value
func (r *reader) readPair(instr *Instr) {
	if instr.Flags = r.attrs(); r.Is("true") || r.Is("false") {
		instr.Flags = append(instr.Flags, Attr{Name: r.Take()})
	}
	t := r.typ()
	left := r.value(t)
	r.Expect(",")
	instr.Type, instr.Operands = t, []Value{left, r.value(t)}
	switch instr.Op {
	case ICmp:
		instr.Predicate = Predicate(r.lastFlag(instr, "eq ne ugt uge ult ule sgt sge slt sle"))
	case FCmp:
		instr.Predicate = Predicate(r.lastFlag(instr, "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"))
	default:
		return
	}
	instr.Type = t.LanesOf(boolean())
}

func boolean() *Type { return &Type{Kind: irconst.IntType, Bits: 1} }

// flag... type { , operand }
func (r *reader) readMemory(instr *Instr) {
	instr.Flags = r.attrs()
	t := r.typ()
	if instr.Operands = r.moreOperands(); instr.Op == Load {
		instr.Type = t
		return
	}
	instr.ElemType, instr.Type = t, Pointer()
	if instr.Op == GetElementPtr && len(instr.Operands) > 0 {
		instr.Type = TypeOf(instr.Operands[0])
		for _, index := range instr.Operands[1:] {
			instr.Type = TypeOf(index).LanesOf(instr.Type)
		}
	}
}

// operand , [ operand ] '[' { [ , ] operand } ']'
func (r *reader) readTable(instr *Instr) {
	instr.Operands = []Value{r.operand()}
	if r.Expect(","); !r.Is("[") {
		instr.Operands = append(instr.Operands, r.operand())
	}
	for r.Expect("["); r.Accept(",") || r.AtType(); {
		instr.Operands = append(instr.Operands, r.operand())
	}
	r.Expect("]")
}

// flag... type '[' value , %block ']' , ...
func (r *reader) readPhi(instr *Instr) {
	instr.Flags, instr.Type = r.attrs(), r.typ()
	atEdge := func() bool { return r.Is("[") }
	for more := atEdge(); more; more = r.commaBefore(atEdge) {
		r.Next()
		instr.Operands = append(instr.Operands, r.value(instr.Type))
		r.Expect(",")
		r.scope.edges[instr] = append(r.scope.edges[instr], r.local(special("label")))
		r.Expect("]")
	}
}

// flag... type callee ( arguments ) attribute...
func (r *reader) readCall(instr *Instr) {
	instr.Flags, instr.Signature = r.attrs(), r.typ()
	callee := r.callee()
	var types []*Type
	r.Expect("(")
	r.List(")", func() {
		v, attrs := r.argument()
		instr.Operands, instr.ArgAttrs, types = append(instr.Operands, v), append(instr.ArgAttrs, attrs), append(types, TypeOf(v))
	})
	if instr.Attrs = r.attrs(); r.Is("[") {
		r.refuse(r.pos(), "an operand bundle")
	}
	if instr.Signature.Kind != irconst.FuncType {
		instr.Signature = &Type{Kind: irconst.FuncType, Elem: instr.Signature, Fields: types}
	}
	instr.Type, instr.Operands = instr.Signature.Elem, append(instr.Operands, callee)
}

// value | asm keyword... "text" , "constraints"
func (r *reader) callee() Value {
	if !r.Accept("asm") {
		return r.value(Pointer())
	}
	asm := &InlineAsm{}
	for r.Kind == irlex.Word {
		asm.Flags = append(asm.Flags, Attr{Name: r.Take()})
	}
	asm.Text = irlex.Unquote(r.ExpectKind(irlex.Quoted))
	r.Expect(",")
	asm.Constraints = irlex.Unquote(r.ExpectKind(irlex.Quoted))
	return asm
}

// metadata ... | type attribute... value
func (r *reader) argument() (Value, Attrs) {
	if r.Accept("metadata") {
		return r.metadata(), nil
	}
	t, attrs := r.typ(), r.attrs()
	return r.value(t), attrs
}

// readList reads any instruction whose operands all have their types written.
//
//	flag... [ void | operand { , operand } ] [ to type ] { , index }
func (r *reader) readList(instr *Instr) {
	if instr.Flags = r.attrs(); r.Is("void") && r.Peek() != "(" {
		r.Next()
	} else if r.AtType() {
		instr.Operands = r.moreOperands(r.operand())
	}
	hasTo := r.Accept("to")
	if hasTo {
		instr.Type = r.typ()
	}
	for r.commaBefore(func() bool { return r.Kind == irlex.Number }) {
		n, err := strconv.ParseUint(r.Token(), 10, 32)
		if digits := r.Take(); err != nil {
			r.fail(instr.Pos, "'%.40s' is not an index", digits)
		}
		instr.Indices = append(instr.Indices, n)
	}
	op := instr.Op
	if !op.takes(len(instr.Operands)) || op.IsCast() != hasTo || (op == ExtractValue || op == InsertValue) != (instr.Indices != nil) {
		r.trailer() // a stray token explains it better
		r.fail(instr.Pos, "this %s has too many or too few operands", op)
	}
	if r.Err != nil {
		return
	}
	operand := func(i int) *Type { return TypeOf(instr.Operands[i]) }
	switch op {
	case FNeg, Freeze, InsertValue, InsertElement:
		instr.Type = operand(0)
	case Select:
		instr.Type = operand(1)
	case ExtractElement:
		instr.Type = operand(0).Scalar()
	case ShuffleVector:
		instr.Type = operand(2).LanesOf(operand(0))
	case CmpXchg:
		instr.Type = &Type{Kind: irconst.StructType, Fields: []*Type{operand(1), boolean()}}
	case AtomicRMW:
		instr.Type = operand(1)
		instr.RMW = r.lastFlag(instr, "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin "+
			"fmaximum fminimum uinc_wrap udec_wrap usub_cond usub_sat")
	case ExtractValue:
		if instr.Type = r.memberAt(operand(0), instr.Indices); instr.Type == nil {
			r.fail(instr.Pos, "type %s has no element at these indices, or is not defined yet", operand(0))
		}
	}
}

// memberAt returns the type that a path leads to inside an aggregate, or nil.
func (m *Module) memberAt(t *Type, path []uint64) *Type {
	for _, i := range path {
		if t = m.Member(t, i); t == nil {
			break
		}
	}
	return t
}
