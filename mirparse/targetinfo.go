package mirparse

// machineFunctionInfo, whose keys are the target's own. It is kept as written, and
// checked as far as the target's dialect is known.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/machine/dialect"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
)

func (r *headerReader) Setting(s *mir.Setting) {
	if r.value.Kind != miryaml.Map && r.value.Kind != miryaml.Null {
		r.report(r.valuePos(), nil, "expected keys and values here")
	} else if r.value.Len > 0 {
		*s = setting(r.value)
		if s.Key = ""; r.dialect != nil {
			r.checkFields(r.dialect.FunctionInfo)
		} else {
			r.checkReferences(r.value)
		}
	}
}

func (r *headerReader) checkFields(fields []dialect.Field) {
	r.BeginMap(written.Plain, nil, nil)
	for _, field := range fields {
		if r.Key(field.Key, syntax.Optional, false) && !(field.Optional && r.value.IsNone()) {
			r.checkField(field)
		}
	}
	r.EndMap()
}

func (r *headerReader) checkField(field dialect.Field) {
	switch value := r.value; field.Kind {
	case dialect.Bool:
		r.Bool(new(bool))
	case dialect.Int32:
		r.Int(new(int64), 32)
	case dialect.Uint32:
		r.Uint(new(uint64), 32)
	case dialect.Uint64:
		r.Uint(new(uint64), 64)
	case dialect.Align:
		if r.Align(new(uint64), 64); value.Value == "0" {
			r.wrongValue("a power of two", nil)
		}
	case dialect.Word:
		r.Word(new(uint8), field.Words)
	case dialect.Reg, dialect.RegOrEmpty:
		r.checkRegField(field)
	case dialect.RegList:
		for range r.BeginList(written.Flow, 0) {
			r.Item()
			r.PhysReg(new(mir.Reg))
		}
		r.EndList()
	case dialect.StackObject:
		if value.Value == "" {
			r.wrongValue("a stack object, such as %stack.0", nil)
		} else {
			r.StackObject(new(*mir.StackObject))
		}
	case dialect.Map:
		r.checkFields(field.Fields)
	case dialect.Argument:
		if value.Kind != miryaml.Scalar && (value.Item("reg") == nil) == (value.Item("offset") == nil) {
			r.report(r.valuePos(), nil, "an argument has either reg: or offset:")
		}
		r.checkFields(field.Fields)
	}
}

func (r *headerReader) checkRegField(field dialect.Field) {
	r.required = field.Kind == dialect.Reg
	r.within(func() {
		pos, reg := r.pos(), r.physReg()
		if name := r.f.RegName(reg); field.Class != "" && !slices.Contains(field.Words, name) && !r.target.Class(field.Class).Contains(reg) {
			r.fail(pos, nil, "expected a register of class %s, found %s", field.Class, name)
		}
	})
}

// checkReferences requires the registers and stack objects that the target's own
// keys name to exist.
func (r *headerReader) checkReferences(n *miryaml.Node) {
	outer := r.value
	switch r.value = n; {
	case n.Kind != miryaml.Scalar:
	case strings.HasPrefix(n.Value, "$"):
		r.PhysReg(new(mir.Reg))
	case strings.HasPrefix(n.Value, "%stack."), strings.HasPrefix(n.Value, "%fixed-stack."):
		r.StackObject(new(*mir.StackObject))
	}
	for item := range n.Items() {
		r.checkReferences(item)
	}
	r.value = outer
}

func setting(n *miryaml.Node) mir.Setting {
	s := mir.Setting{Key: n.Key, Kind: mir.ScalarSetting, Value: n.Value, Pos: posAt(n.Offset)}
	switch n.Kind {
	case miryaml.Map:
		s.Kind = mir.MapSetting
	case miryaml.List:
		s.Kind = mir.ListSetting
	}
	if n.Quoted || n.Kind == miryaml.Literal || n.Kind == miryaml.Scalar && n.End-n.Offset != len(n.Value) { // or it had several lines
		s.Written = written.Quoted
	} else if n.Flow && n.End-n.Offset > len("[]") { // llc prints an empty block collection so
		s.Written = written.Flow
	}
	for item := range n.Items() {
		s.Items = append(s.Items, setting(item))
	}
	return s
}
