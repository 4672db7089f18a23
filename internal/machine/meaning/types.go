package meaning

// In a description, an operation works on what the classes of its operands hold:
//
//	d:gpr, a:gpr, b:gpr         d = a + b         one sum of words
//	d:bytes, a:bytes, b:gpr     d = a + b         d = add<4 x i8>(a, splat<4 x i8>(b))
//
// Typed writes that into the expressions, so that equal ones compute the same.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Type is a float or a vector. The zero Type is a word.
type Type struct {
	Lanes    int // 0 for a scalar
	LaneBits int
	IsFloat  bool
}

// MaxTypeBits is the size of the widest vector.
const MaxTypeBits = 1024

var floatNames = [...]string{"half", "float", "double"}

// ParseType reads "float" or "4 x i8".
func ParseType(text string) (t Type, ok bool) {
	words := strings.Fields(strings.TrimSuffix(strings.TrimPrefix(text, "<"), ">"))
	if len(words) == 3 && words[1] == "x" {
		if t.Lanes, _ = strconv.Atoi(words[0]); t.Lanes < 2 || t.Lanes > MaxTypeBits || t.Lanes&(t.Lanes-1) != 0 {
			return t, false
		}
	} else if len(words) != 1 {
		return t, false
	}
	lane := words[len(words)-1]
	if i := slices.Index(floatNames[:], lane); i >= 0 {
		t.LaneBits, t.IsFloat = 16<<i, true
	} else if i := slices.Index([]string{"i8", "i16", "i32", "i64"}, lane); i >= 0 && t.IsVector() {
		t.LaneBits = 8 << i
	}
	return t, 0 < t.Bits() && t.Bits() <= MaxTypeBits
}

func (t Type) String() string {
	lane := fmt.Sprint("i", t.LaneBits)
	if t.IsWord() {
		return "word"
	} else if t.IsFloat {
		lane = floatNames[t.LaneBits/32]
	}
	if t.IsVector() {
		return fmt.Sprint(t.Lanes, " x ", lane)
	}
	return lane
}

// IsWord reports whether t is the zero Type.
func (t Type) IsWord() bool { return t == Type{} }

// IsVector reports whether t has lanes.
func (t Type) IsVector() bool { return t.Lanes > 0 }

// Bits returns the size of t, or 0 for a word.
func (t Type) Bits() int { return max(t.Lanes, 1) * t.LaneBits }

// Truth returns the type that comparing two of t gives.
func (t Type) Truth() Type {
	if !t.IsVector() {
		return Type{}
	}
	return Type{Lanes: t.Lanes, LaneBits: t.LaneBits}
}

// A Typer knows the types in one instruction.
type Typer struct {
	WordBits int
	// Holds returns what the class of an operand or register holds. An immediate is a word.
	Holds func(*Expr) Type

	err  error
	owns map[*Expr]Type
}

// Typed returns list with the Type of each operation set.
func (t Typer) Typed(list Statements) (Statements, error) {
	typed := slices.Clone(list)
	t.owns = map[*Expr]Type{}
	for i := range typed {
		s, want := &typed[i], Type{}
		if s.To != nil {
			want = t.own(s.To)
		}
		s.To, s.Value, s.Condition = t.typed(s.To, Type{}), t.typed(s.Value, want), t.word(s.Condition)
	}
	return typed, t.err
}

func (t *Typer) fail(format string, args ...any) { t.err = cmp.Or(t.err, fmt.Errorf(format, args...)) }

// among returns the first of the types that is a vector, or else the first that is no word.
func (t *Typer) among(args []*Expr) (found Type) {
	for _, arg := range args {
		if own := t.own(arg); found.IsWord() || own.IsVector() && !found.IsVector() {
			found = own
		}
	}
	return found
}

// own returns the type that e has wherever it stands, or else a word.
func (t *Typer) own(e *Expr) Type {
	if _, known := t.owns[e]; !known {
		t.owns[e] = t.findOwn(e)
	}
	return t.owns[e]
}

func (t *Typer) findOwn(e *Expr) Type {
	switch {
	case e.Op == Operand || e.Op == Register:
		return t.Holds(e)
	case e.Op == Select:
		if arms, condition := t.among(e.Args[1:]), t.own(e.Args[0]); arms.IsVector() || !condition.IsVector() {
			return arms
		}
		return t.own(e.Args[0]).Truth()
	case e.Op.Compares():
		return t.among(e.Args).Truth()
	case e.Op == Lane:
		if vector := t.own(e.Args[0]); vector.IsFloat {
			return Type{LaneBits: vector.LaneBits, IsFloat: true}
		}
	case e.Op.isArithmetic():
		return t.among(e.Args)
	}
	return Type{}
}

func (t *Typer) word(e *Expr) *Expr {
	if e != nil && (t.own(e).IsVector() || t.own(e).Bits() > t.WordBits) {
		t.fail("a word is needed where there is a %s", t.own(e))
	}
	return t.typed(e, Type{})
}

// typed returns e for a place that holds want.
func (t *Typer) typed(e *Expr, want Type) *Expr {
	if e == nil || e.Args == nil {
		return e
	}
	typed, name := &Expr{Op: e.Op, N: e.N, Args: slices.Clone(e.Args)}, e.Op.String()
	from, operands := t.among(e.Args), e.Args // the latter have the operation's type, and the rest are words
	switch {
	case e.Op == Select:
		if condition := t.own(e.Args[0]); condition.IsVector() {
			typed.Type = condition.Truth()
			break
		}
		return New(Select, t.word(e.Args[0]), t.typed(e.Args[1], want), t.typed(e.Args[2], want))
	case e.Op == Pack || e.Op == Splat:
		if typed.Type = want; !want.IsVector() || e.Op == Pack && len(e.Args) != want.Lanes || from.IsVector() {
			t.fail("%s makes a vector that is written to a register, from %s", name, map[Op]string{Pack: "a value for each lane", Splat: "one value"}[e.Op])
		}
		for i, arg := range e.Args {
			typed.Args[i] = t.typed(arg, Type{})
		}
		return typed
	case e.Op == Lane:
		if typed.Type, operands = t.own(e.Args[0]), e.Args[:1]; !typed.Type.IsVector() {
			t.fail("lane takes a vector and an index")
		}
	case e.Op == SToF || e.Op == UToF:
		operands = nil
		fallthrough
	case e.Op == FConvert:
		if typed.N = int64(want.LaneBits); !want.IsFloat || want.IsVector() {
			t.fail("the result of %s must go to a class that holds one float", name)
		}
		if operands == nil {
			break
		}
		fallthrough
	case e.Op == FToS || e.Op == FToU:
		if typed.Type = from; !from.IsFloat || from.IsVector() {
			t.fail("%s takes a register of a class that holds one float", name)
		}
	case e.Op.isFloat():
		if typed.Type = cmp.Or(from, want); !typed.Type.IsFloat {
			t.fail("%s takes registers of a class that holds floats", name)
		}
	case from.IsVector() && (e.Op.isArithmetic() || e.Op.Compares()):
		typed.Type = from.Truth()
	default:
		operands = nil
	}
	for i, arg := range e.Args {
		if i < len(operands) {
			typed.Args[i] = t.operand(arg, typed.Type, name)
		} else {
			typed.Args[i] = t.word(arg)
		}
	}
	return typed
}

// operand returns e as an argument of an operation on some type. A scalar goes to every lane.
func (t *Typer) operand(e *Expr, on Type, operation string) *Expr {
	own := t.own(e)
	switch isWhole := e.Op == Pack || e.Op == Splat || e.Op == Memory && 8*int(e.N) == on.Bits(); {
	case on.IsVector() && !own.IsVector() && !isWhole:
		return &Expr{Op: Splat, Type: on, Args: []*Expr{t.typed(e, Type{})}}
	case !own.IsWord() && (own.Lanes != on.Lanes || own.LaneBits != on.LaneBits):
		t.fail("%s cannot take both a %s and a %s", operation, on, own)
	}
	return t.typed(e, on)
}
