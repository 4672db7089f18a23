package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/mir"
)

// scope holds the local names of a function.
type scope struct {
	values map[Name]Value
	next   int                     // the number of the next unnamed value
	edges  map[*Instr][]*reference // the blocks that each PHI names
}

// reference stands for a local value until the whole function has been read.
type reference struct {
	pos  mir.Pos
	name Name
	typ  *Type
}

func (r *reference) valueType() *Type { return r.typ }

// bind gives v the name in token, or the next number if token is empty.
func (r *reader) bind(pos mir.Pos, token string, v Value) Name {
	name := Name{Text: strconv.Itoa(r.scope.next), IsNumber: true}
	if token != "" && token != `%""` {
		name = irconst.ParseName(token)
	}
	if r.scope.values[name] != nil {
		r.fail(pos, "'%%%s' is defined twice", name)
	}
	if n, ok := name.Number(); ok {
		if n < r.scope.next {
			r.fail(pos, "numbers must rise, so '%%%s' must be %%%d or more", name, r.scope.next)
		}
		r.scope.next = n + 1
	}
	r.scope.values[name] = v
	return name
}

// ( define | declare attachment... ) attribute... type @name ( parameters ) attribute... attachment...
func (r *reader) readFunction() {
	r.What = "function header"
	r.scope = &scope{values: map[Name]Value{}, edges: map[*Instr][]*reference{}}
	f := &Function{Header: Header{Pos: r.pos()}}
	hasBody := r.Take() == "define"
	for !hasBody && r.atMetadataName() {
		f.Attachments = append(f.Attachments, r.attachment())
	}
	f.Prefix, f.Result = r.attrs(), r.typ()
	f.Name = irconst.ParseName(r.define(f.Pos, irlex.GlobalName))
	r.Expect("(")
	r.List(")", func() {
		if !r.Is("...") {
			f.Params = append(f.Params, r.param(hasBody))
		}
		if f.Variadic = r.Accept("..."); f.Variadic && !r.Is(")") {
			r.Unexpected()
		}
	})
	hasSignature, body, constants := r.Err == nil, r.rest, len(r.constants)
	for f.Attrs = r.attrs(); r.atMetadataName(); {
		f.Attachments = append(f.Attachments, r.attachment())
	}
	if r.AddFunction(f); hasBody {
		r.readBody(f)
		r.resolveBody(f)
	}
	if r.Err != nil && hasBody && hasSignature && r.skipped != nil {
		r.rest, r.constants = body, r.constants[:constants]
		r.skipBody(f)
	}
}

// skipBody forgets the error in f, and goes on after its closing brace.
func (r *reader) skipBody(f *Function) {
	r.skipped[f.Name.Text] = r.fault()
	f.Blocks, f.Attrs, f.Attachments = nil, nil, nil
	f.Prefix = slices.DeleteFunc(f.Prefix, func(a Attr) bool { return irlex.IsLinkage(a.Name) })
	clear(r.constCache)
	r.Err, r.unsupported = nil, false
	for closed := false; !closed && r.Err == nil; r.skipStatement() {
		if closed = r.rest.Is("}"); r.rest.Kind == irlex.EndOfText {
			r.fail(f.Pos, "the body of '@%s' has no closing '}'", f.Name)
		}
	}
	if r.Err == nil {
		r.Reset("", 0)
	}
}

// type attribute... [ %name ]
func (r *reader) param(hasBody bool) *Param {
	param, name := &Param{Pos: r.pos(), Type: r.typ(), Attrs: r.attrs()}, ""
	if r.Kind == irlex.LocalName {
		name = r.Take()
	}
	if hasBody {
		param.Name = r.bind(param.Pos, name, param)
	}
	return param
}

func (r *reader) readBody(f *Function) {
	var block *Block // nil after a terminator
	var records []*DebugRecord
	open := func(pos mir.Pos, token string) {
		block = &Block{Pos: pos}
		block.Name = r.bind(pos, token, block)
		f.Blocks = append(f.Blocks, block)
	}
	for r.advance() {
		switch pos := r.pos(); {
		case (r.Is("}") || r.Kind == irlex.Label) && block != nil:
			r.fail(pos, "block '%%%s' must end in a terminator, such as br or ret", block.Name)
		case r.Accept("}"):
			if len(f.Blocks) == 0 || len(records) > 0 {
				r.fail(pos, "an instruction is missing before this '}'")
			}
			return
		case r.Kind == irlex.Label:
			open(pos, "%"+strings.TrimSuffix(r.Take(), ":"))
		case r.Kind == irlex.GroupName:
			records = append(records, r.readRecord())
		default:
			if block == nil {
				open(pos, "")
			}
			if instr := r.readInstr(); instr != nil {
				instr.Debug, records = records, nil
				if block.Instrs = append(block.Instrs, instr); instr.Op.IsTerminator() {
					block = nil
				}
			}
		}
	}
	r.fail(f.Pos, "the body of '@%s' has no closing '}'", f.Name)
}

// #kind ( metadata { , metadata } )
func (r *reader) readRecord() *DebugRecord {
	r.What = "debug record"
	record := &DebugRecord{Kind: r.Take()}
	if r.Expect("("); r.Is(")") {
		r.Unexpected()
	}
	r.List(")", func() { record.Args = append(record.Args, r.metadata()) })
	return record
}

func (r *reader) resolveBody(f *Function) {
	for _, block := range f.Blocks {
		for _, instr := range block.Instrs {
			r.resolveAll(instr.Operands)
			for _, edge := range r.scope.edges[instr] {
				from, _ := r.resolve(edge).(*Block)
				instr.Incoming = append(instr.Incoming, from)
			}
			for _, record := range instr.Debug {
				for _, arg := range record.Args {
					r.resolveAll(arg.Values)
				}
			}
		}
	}
}

func (r *reader) resolveAll(values []Value) {
	for i, v := range values {
		switch v := v.(type) {
		case *reference:
			values[i] = r.resolve(v)
		case *Metadata:
			r.resolveAll(v.Values)
		}
	}
}

func (r *reader) resolve(ref *reference) Value {
	v := r.scope.values[ref.name]
	if v == nil {
		r.fail(ref.pos, "'%%%s' is not defined", ref.name)
	} else if t := TypeOf(v); !t.Equal(ref.typ) {
		r.fail(ref.pos, "'%%%s' has type %s, not %s", ref.name, t, ref.typ)
	}
	return v
}
