package interp_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/machine/isa"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

const meaningsHead = "meanings: 1\nmachine: riscv\n"

// runWithMeanings runs an ADD and a SUB of 7 and 3.
func runWithMeanings(t testing.TB, text string) (interp.Result, error) {
	const code = "name: f\nbody: |\n  bb.0:\n    $x11 = ADDI $x0, 7\n    $x12 = ADDI $x0, 3\n" +
		"    $x10 = ADD $x11, $x12\n    $x10 = SUB $x10, $x0\n    PseudoRET implicit $x10\n"
	module, err := mirparse.Parse("f.mir", []byte(code), mirparse.Options{Target: targets.Spec{Triple: "riscv64"}})
	require.NoError(t, err)
	own, err := isa.Read("own.yaml", []byte(text))
	if err != nil {
		return interp.Result{}, err
	}
	program, err := interp.Load(module, interp.Options{Meanings: own, MaxSteps: 100})
	if err != nil {
		return interp.Result{}, err
	}
	return program.Run(interp.Call{Function: "f"})
}

func TestOwnMeanings(t *testing.T) {
	for text, want := range map[string]int64{
		`instructions: {"ADD d, a, b": d = a * b}`:                                    21,
		"sets: {op: {ADD: <<}}\n" + `instructions: {"{o:op} d, a, b": "d = a {o} b"}`: 56,
		"sets: {binary: [MUL]}":                                                       10, // the built-in patterns keep their own
		`instructions: {"` + strings.Repeat("{|A}", 60) + `X d, a, b": d = 0}`:        10,
	} {
		result, err := runWithMeanings(t, meaningsHead+text)
		require.NoError(t, err, text)
		assert.Equal(t, want, result.Value, text)
	}
}

func TestFaultsOfMeaningsHavePositions(t *testing.T) {
	for text, want := range map[string]string{
		"instructions:\n  ADD d, a, b: d = a + / b":                     `own.yaml:4:24: "/" cannot stand here`,
		"instructions:\n  ADD d, a, b: \"d = (a\"":                      "own.yaml:4:23: this statement is not complete",
		"instructions:\n  ADD d, a, b: |\n    let t = a\n    d = 1x":    "own.yaml:6:9: 1x is not a number",
		"instructions:\n  ADD d, a, b: d = {a}":                         `own.yaml:4:20: "{a}" cannot stand here`,
		"instructions:\n  ADD{w:sizes} d: d = 0":                        "own.yaml:4:3: there is no set 'sizes'",
		"instructions:\n  ADD{w d: d = 0":                               "own.yaml:4:3: a { of this pattern is not closed",
		"instructions:\n  ADD d, m:spot: d = m":                         "own.yaml:4:3: the operand m needs a definition 'spot'",
		"instructions:\n  ADD d, a, b: d = a ? a : b":                   "own.yaml:4:1: mapping values are not allowed in this context; put a meaning that has ': ' in quotes",
		"instructions:\n  ADD d, a, b: d = plus(a, b)":                  "the meaning of ADD at own.yaml:4:16 has plus, which is no name or function of 2 arguments",
		"instructions:\n  ADD d, a, b: d = f(a)\ndefine:\n  f(x): f(x)": "the meaning of ADD at own.yaml:4:16 does not end",
		"define:\n  f(x): x +":                                          "own.yaml:4:12: this statement is not complete",
		"relocations:\n  riscv-lo: x )":                                 `own.yaml:4:15: ")" cannot stand here`,
		"instruction: {}":                                               `own.yaml:3:1: "instruction" is not a key here`,
		"zero: [x99]":                                                   "own.yaml:3:8: riscv has no register x99",
		"stack: {pointer: esp}":                                         "own.yaml:3:18: riscv has no register esp",
		"clears: [gr32]":                                                "own.yaml:3:10: riscv has no class gr32",
		"widths: {gpr: -1}":                                             "own.yaml:3:15: a width is from 1 to 65536",
		"fields: {x10: {low: 64}}":                                      "own.yaml:3:21: x10 has no bit 64",
	} {
		_, err := runWithMeanings(t, meaningsHead+text)
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzMeanings(f *testing.F) {
	f.Add(`sets: {op: {ADD: {f: add}, SUB: {f: sub}}}
define: {"twice(x)": x << 1, "put(d, x)": "if x != 0 { d = x }"}
instructions:
  "{o:op}{|W} d, a, b": |
    let t = lanes(2, i, {o.f}(lane(a, 32, i), twice(b[31:0])))
    put(d, fold(2, i, r, t, r ^ concat(zext(i, 3), mem8[spare()])))`)
	f.Add("stack: {pointer: x2, link: x1}\nfields: {x5: {low: 0}}\nzero: [x0]\ninitial: {x6: 1}\nclears: [gpr]\nwidths: {gpr: 64}\nrenamed: {x10: x11}")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := runWithMeanings(t, meaningsHead+text)
		if fault, ok := errors.AsType[*machinedesc.Error](err); ok {
			assert.True(t, fault.Line > 0 && fault.Column > 0 && fault.Message != "", fault)
		} else if err != nil {
			assert.IsType(t, mir.Diagnostics{}, err)
		}
	})
}
