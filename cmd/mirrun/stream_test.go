package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/internal/cli"
)

// A large file is taken a function at a time, unless -print-changed or the like wants it whole.
func TestLargeFilesComeOutTheSame(t *testing.T) {
	var large strings.Builder
	for i := range 400 {
		fmt.Fprintf(&large, "---\nname: f%d\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $edi\n    %%0:gr32 = COPY $edi\n", i)
		n := 1 + i%40
		for k := range n {
			fmt.Fprintf(&large, "    %%%d:gr32 = ADD32ri %%%d, %d, implicit-def dead $eflags\n", k+1, k, i)
		}
		fmt.Fprintf(&large, "    $eax = COPY %%%d\n    RET 0, $eax\n...\n", n)
	}
	run := func(text string, flags ...string) (status int, out, messages string) {
		var stdout, stderr bytes.Buffer
		args := append(flags, "-mtriple=x86_64", "-run-pass=phi-node-elimination,twoaddressinstruction,regallocfast", "-")
		status = cli.Main(cli.Invocation{Args: args, Stdin: strings.NewReader(text), Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }})
		return status, stdout.String(), stderr.String()
	}
	_, whole, _ := run(large.String(), "-print-changed")
	status, streamed, messages := run(large.String())
	assert.Equal(t, 0, status, messages)
	assert.Contains(t, streamed, "name:            f399")
	assert.True(t, whole == streamed, "the outputs differ")

	status, out, messages := run(strings.Replace(large.String(), "name: f399", "name: f398", 1))
	assert.Equal(t, 1, status)
	assert.Empty(t, out)
	assert.Equal(t, 1, strings.Count(messages, `there is already a function called "f398"`))
}
