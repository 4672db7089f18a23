package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseScript(t *testing.T) {
	s, err := parseScript("; RUN: a \\\n\n; RUN: b %(line+1)\n# XFAIL: *\n# END.\n# RUN: c\n")
	require.NoError(t, err)
	assert.Equal(t, script{{run, 1, "a  b 4"}, {xfail, 4, "*"}}, s)
	_, err = parseScript("# RUN: a \\\n")
	assert.ErrorContains(t, err, "line 1")
}

func TestEvaluate(t *testing.T) {
	for condition, want := range map[string]bool{"a": true, "!a || b": false, "b || a && !b": true, "t={{x.*}}-os": true, "t=x": false} {
		holds, err := evaluate(condition, []string{"a", "t=x86-os"})
		require.NoError(t, err)
		assert.Equal(t, want, holds, condition)
	}
	for _, condition := range []string{"a &&", "a b", "a | b", "{{(}}", "a // b"} {
		_, err := evaluate(condition, nil)
		assert.Error(t, err, condition)
	}
}

func FuzzScript(f *testing.F) {
	f.Add("# DEFINE: %{a} = %s\n# REQUIRES: a || !b\n# RUN: %if a %{ %{a} %} %else %{ '%t' %} \\\n# RUN: %%")
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := parseScript(text)
		features := func() ([]string, error) { return []string{"a"}, nil }
		s.applies(features)
		sub := substituter{source: "/a b", folder: "/", temp: "/t", features: features}
		for _, d := range s {
			assert.Positive(t, d.line)
			sub.define(d)
			if command, err := sub.expand(d.text); err == nil {
				parseCommand(command)
			}
		}
	})
}
