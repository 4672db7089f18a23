package ir

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
)

var opcodes = sync.OnceValue(func() map[string]Opcode {
	named := map[string]Opcode{}
	for op, name := range opcodeNames {
		named[name] = Opcode(op)
	}
	return named
})

// readInstr returns nil after an error.
func (r *reader) readInstr(s span) *Instr {
	instr, name := &Instr{Pos: s.pos(), Type: special("void")}, ""
	if len(s) > 2 && is(&s[0], "Local") && s[1].Value == "=" {
		name, s = s[0].Value, s[2:]
	}
	if word := s[0].Value; len(s) > 1 && s[1].Value == "call" && (word == "tail" || word == "musttail" || word == "notail") {
		instr.Tail, s = word, s[1:]
	}
	var known bool
	if instr.Op, known = opcodes()[s[0].Value]; !known {
		switch s[0].Value {
		case "invoke", "callbr", "resume", "landingpad", "catchswitch", "catchpad", "catchret",
			"cleanuppad", "cleanupret", "uselistorder":
			r.refuse(s.pos(), "'"+s[0].Value+"'")
		}
		r.fail(s.pos(), "'%.40s' is not an instruction", s[0].Value)
		return nil
	}
	if trailer := r.readOperands(instr, s[1:]); r.err == nil {
		r.readTrailer(instr, trailer)
	}
	if r.err != nil {
		return nil
	}
	if !IsVoid(instr.Type) {
		instr.Name = r.bind(instr.Pos, name, instr)
	} else if name != "" {
		r.fail(instr.Pos, "this %s gives no value to call '%s'", instr.Op, name)
	}
	return instr
}

// readOperands returns what is left of the instruction, or nil after an error.
func (r *reader) readOperands(instr *Instr, s span) *trailerSyntax {
	switch op, what := instr.Op, instr.Op.String(); {
	case op.IsBinary() || op == ICmp || op == FCmp:
		if syntax := parse(r, pairGrammar(), s, what); syntax != nil {
			r.buildPair(instr, syntax)
			return &syntax.Trailer
		}
	case op == Alloca || op == Load || op == GetElementPtr:
		if syntax := parse(r, memoryGrammar(), s, what); syntax != nil {
			r.buildMemory(instr, syntax)
			return &syntax.Trailer
		}
	case op == Switch || op == IndirectBr:
		if syntax := parse(r, tableGrammar(), s, what); syntax != nil {
			instr.Operands = r.operands(syntax.Operands...)
			return &syntax.Trailer
		}
	case op == VAArg:
		if syntax := parse(r, vaArgGrammar(), s, what); syntax != nil {
			instr.Operands, instr.Type = r.operands(syntax.List), r.typeOf(syntax.Type.span)
			return &syntax.Trailer
		}
	case op == Phi:
		if syntax := parse(r, phiGrammar(), s, what); syntax != nil {
			r.buildPhi(instr, syntax)
			return &syntax.Trailer
		}
	case op == Call:
		if syntax := parse(r, callGrammar(), s, what); syntax != nil {
			r.buildCall(instr, syntax)
			return &syntax.Trailer
		}
	case len(s) == 0 && op == Unreachable:
		return &trailerSyntax{}
	default:
		if syntax := parse(r, listGrammar(), s, what); syntax != nil {
			r.buildList(instr, syntax)
			return &syntax.Trailer
		}
	}
	return nil
}

func (r *reader) readTrailer(instr *Instr, s *trailerSyntax) {
	instr.Attachments = attachments(s.Attachments)
	for _, attr := range r.attrs(slices.Concat(s.Attrs, s.Options, s.Groups)) {
		ordering := Ordering(max(slices.Index(orderingNames[:], attr.Name), 0))
		isAtomic := instr.Op == Fence || instr.Op == CmpXchg || instr.Op == AtomicRMW || instr.Flags.Has("atomic")
		switch {
		case attr.Name == "align" && Alloca <= instr.Op && instr.Op <= AtomicRMW:
			instr.Align = Attrs{attr}.Align()
		case attr.Name == "syncscope" && isAtomic:
			instr.SyncScope = irindex.Unquote(attr.Arg)
		case ordering != NotAtomic && isAtomic && instr.Ordering == NotAtomic:
			instr.Ordering = ordering
		case ordering != NotAtomic && instr.Op == CmpXchg:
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

func (r *reader) buildPair(instr *Instr, s *pairSyntax) {
	t := r.typeOf(s.Left.Type.span)
	instr.Type, instr.Flags = t, r.attrs(s.Flags)
	instr.Operands = []Value{r.value(t, s.Left.Value), r.value(t, s.Right)}
	if s.Truth != "" {
		instr.Flags = append(instr.Flags, Attr{Name: s.Truth})
	}
	switch instr.Op {
	case ICmp:
		instr.Predicate = Predicate(r.lastFlag(instr, "eq ne ugt uge ult ule sgt sge slt sle"))
	case FCmp:
		instr.Predicate = Predicate(r.lastFlag(instr, "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"))
	default:
		return
	}
	instr.Type = withLanesOf(t, boolean())
}

func boolean() *Type { return &Type{Kind: irconst.IntType, Bits: 1} }

// withLanesOf returns a vector of elem as long as t, or elem if t is no vector.
func withLanesOf(t, elem *Type) *Type {
	if t.Kind != irconst.VectorType {
		return elem
	}
	return &Type{Kind: irconst.VectorType, Len: t.Len, Scalable: t.Scalable, Elem: elem.Scalar()}
}

func (r *reader) buildMemory(instr *Instr, s *memorySyntax) {
	instr.Flags, instr.Operands = r.attrs(s.Flags), r.operands(s.Operands...)
	t := r.typeOf(s.Type.span)
	if instr.Op == Load {
		instr.Type = t
		return
	}
	instr.ElemType, instr.Type = t, Pointer()
	if instr.Op == GetElementPtr && len(instr.Operands) > 0 {
		instr.Type = TypeOf(instr.Operands[0])
		for _, index := range instr.Operands[1:] {
			instr.Type = withLanesOf(TypeOf(index), instr.Type)
		}
	}
}

func (r *reader) buildPhi(instr *Instr, s *phiSyntax) {
	instr.Flags, instr.Type = r.attrs(s.Flags), r.typeOf(s.Type.span)
	for _, edge := range s.Edges {
		instr.Operands = append(instr.Operands, r.value(instr.Type, edge.Value))
		from := &reference{posOf(edge.Block.Pos), irconst.ParseName(edge.Block.Value), special("label")}
		r.scope.edges[instr] = append(r.scope.edges[instr], from)
	}
}

func (r *reader) buildCall(instr *Instr, s *callSyntax) {
	if s.Bundles != nil {
		r.refuse(s.Bundles.pos(), "an operand bundle")
	}
	instr.Flags, instr.Attrs = r.attrs(s.Flags), r.attrs(s.Attrs)
	var types []*Type
	for _, arg := range s.Args {
		var v Value
		if arg.Metadata != nil {
			v = r.metadata(arg.Metadata)
		} else {
			v = r.value(r.typeOf(arg.Type.span), arg.Value)
		}
		instr.Operands, types = append(instr.Operands, v), append(types, TypeOf(v))
		instr.ArgAttrs = append(instr.ArgAttrs, r.attrs(arg.Attrs))
	}
	if instr.Signature = r.typeOf(s.Type.span); instr.Signature.Kind != irconst.FuncType {
		instr.Signature = &Type{Kind: irconst.FuncType, Elem: instr.Signature, Fields: types}
	}
	instr.Type = instr.Signature.Elem
	if s.Asm == nil {
		instr.Operands = append(instr.Operands, r.value(Pointer(), s.Callee))
		return
	}
	asm := &InlineAsm{Text: irindex.Unquote(s.Asm.Text), Constraints: irindex.Unquote(s.Asm.Constraints)}
	for _, flag := range s.Asm.Flags {
		asm.Flags = append(asm.Flags, Attr{Name: flag})
	}
	instr.Operands = append(instr.Operands, asm)
}

func (r *reader) buildList(instr *Instr, s *listSyntax) {
	if instr.Op == Fence { // with no operand between them, its ordering reads as a flag
		s.Flags, s.Trailer.Attrs = nil, append(s.Flags, s.Trailer.Attrs...)
	}
	instr.Flags, instr.Operands = r.attrs(s.Flags), r.operands(s.Operands...)
	for _, digits := range s.Indices {
		n, err := strconv.ParseUint(digits, 10, 32)
		if err != nil {
			r.fail(instr.Pos, "'%.40s' is not an index", digits)
		}
		instr.Indices = append(instr.Indices, n)
	}
	op := instr.Op
	if !op.takes(len(s.Operands)) || op.IsCast() != (s.To != nil) || (op == ExtractValue || op == InsertValue) != (s.Indices != nil) {
		r.fail(instr.Pos, "this %s has too many or too few operands", op)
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
		instr.Type = withLanesOf(operand(2), operand(0))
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
	if s.To != nil {
		instr.Type = r.typeOf(s.To.span)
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
