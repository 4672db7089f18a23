package ir

import (
	"strconv"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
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

func (r *reader) readFunction(s span) {
	for _, token := range s {
		if token.Value == "personality" || token.Value == "prefix" || token.Value == "prologue" {
			r.refuse(posOf(token.Pos), "'"+token.Value+"'")
		}
	}
	syntax := parse(r, headerGrammar(), s, "function header")
	if syntax == nil {
		return
	}
	r.define(s.pos(), syntax.Name)
	f := &Function{Result: r.typeOf(syntax.Result.span), Variadic: syntax.Variadic, Header: Header{
		Pos: s.pos(), Name: irconst.ParseName(syntax.Name), Prefix: r.attrs(syntax.Prefix), Attrs: r.attrs(syntax.Attrs),
		Attachments: attachments(append(syntax.Leading, syntax.Attachments...)),
	}}
	r.AddFunction(f)
	hasBody := s[0].Value == "define"
	r.scope = &scope{values: map[Name]Value{}, edges: map[*Instr][]*reference{}}
	for _, p := range syntax.Params {
		param := &Param{Pos: p.Type.pos(), Type: r.typeOf(p.Type.span), Attrs: r.attrs(p.Attrs)}
		if hasBody {
			param.Name = r.bind(param.Pos, p.Name, param)
		}
		f.Params = append(f.Params, param)
	}
	if hasBody {
		r.readBody(f)
		r.resolveBody(f)
	}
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
		s := r.statement
		switch first := &s[0]; {
		case (first.Value == "}" || is(first, "Label")) && block != nil:
			r.fail(s.pos(), "block '%%%s' must end in a terminator, such as br or ret", block.Name)
		case first.Value == "}":
			if len(f.Blocks) == 0 || len(records) > 0 {
				r.fail(s.pos(), "an instruction is missing before this '}'")
			}
			return
		case is(first, "Label"):
			open(s.pos(), "%"+first.Value[:len(first.Value)-1])
		case is(first, "Hash"):
			records = append(records, r.readRecord(s))
		default:
			if block == nil {
				open(s.pos(), "")
			}
			if instr := r.readInstr(s); instr != nil {
				instr.Debug, records = records, nil
				if block.Instrs = append(block.Instrs, instr); instr.Op.IsTerminator() {
					block = nil
				}
			}
		}
	}
	r.fail(f.Pos, "the body of '@%s' has no closing '}'", f.Name)
}

func (r *reader) readRecord(s span) *DebugRecord {
	record := &DebugRecord{Kind: s[0].Value}
	if syntax := parse(r, recordGrammar(), s, "debug record"); syntax != nil {
		for i := range syntax.Args {
			record.Args = append(record.Args, r.metadata(&syntax.Args[i]))
		}
	}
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
