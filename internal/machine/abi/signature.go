package abi

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
)

// A Param is a parameter or result, with the attributes that bear on where it goes.
type Param struct {
	Type      *irconst.Type // nil for void
	Extension Extension     // Zero for zeroext, Sign for signext
	SRet      bool
	ByVal     *irconst.Type
	Align     uint64 // of a byval copy, or from alignstack; 0 if not given
}

// A Signature is the type of a function.
type Signature struct {
	Result   Param
	Params   []Param
	Variadic bool
	Fast     bool // fastcc
}

// Integer returns the type of that many bits.
func Integer(bits int) *irconst.Type { return &irconst.Type{Kind: irconst.IntType, Bits: bits} }

// Float returns the type of that format.
func Float(f irconst.FloatFormat) *irconst.Type {
	return &irconst.Type{Kind: irconst.FloatType, Format: f}
}

// Pointer returns the type ptr.
func Pointer() *irconst.Type { return &irconst.Type{Kind: irconst.PointerType} }

// Complex returns the type in which a pair of floats or doubles is returned.
func (c *Convention) Complex(part *irconst.Type) *irconst.Type {
	pair := &irconst.Type{Kind: irconst.ArrayType, Len: 2, Elem: part}
	switch rules := c.rules.(type) {
	case x86:
		if part.Format == irconst.Single {
			pair.Kind = irconst.VectorType
		}
	case riscv:
		if rules.variant != 'd' && (rules.variant != 'f' || part.Format != irconst.Single) {
			return Integer(2 * part.Format.Bits())
		}
	}
	return pair
}

// SignatureOf reads the signature of f. It refuses conventions other than C and fastcc.
func SignatureOf(f *irindex.Function) (s Signature, err error) {
	s.Variadic, s.Fast = f.IsVariadic(), f.CallingConv() == "fastcc"
	if f.CallingConv() != "" && !s.Fast {
		return s, fmt.Errorf("the calling convention %s is not handled", f.CallingConv())
	}
	for _, written := range f.Params() {
		p, err := ParseParam(written.Type, written.Attributes)
		if err != nil {
			return s, err
		}
		s.Params = append(s.Params, p)
	}
	if f.ReturnType() != "void" {
		s.Result, err = ParseParam(f.ReturnType(), []string{f.ReturnExtension()})
	}
	return s, err
}

// ParseParam reads a type and its attributes, as the IR spells them.
func ParseParam(typ string, attributes []string) (p Param, err error) {
	if p.Type, err = irconst.ParseType(typ); err != nil {
		return p, err
	}
	var align uint64
	for _, a := range attributes {
		name, argument := a, ""
		if i := strings.IndexAny(a, "( "); i >= 0 {
			name, argument = a[:i], strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(a[i:], "( "), ")"))
		}
		switch name {
		case "zeroext":
			p.Extension = Zero
		case "signext":
			p.Extension = Sign
		case "sret":
			p.SRet = true
		case "byval":
			p.ByVal, err = irconst.ParseType(argument)
		case "align":
			align, err = strconv.ParseUint(argument, 10, 33)
		case "alignstack":
			p.Align, err = strconv.ParseUint(argument, 10, 33)
		case "inalloca", "preallocated", "nest", "swiftself", "swifterror", "swiftasync":
			return p, fmt.Errorf("a parameter with the attribute %s is not handled", name)
		}
		if err != nil {
			return p, fmt.Errorf("the attribute %s cannot be read", a)
		}
	}
	if p.ByVal != nil && p.Align == 0 {
		p.Align = align
	}
	return p, nil
}
