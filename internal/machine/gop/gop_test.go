package gop_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/targets"
)

func TestEveryConstantIsAnOpcode(t *testing.T) {
	source, err := os.ReadFile("gop.go")
	require.NoError(t, err)
	target, err := targets.New(targets.Spec{Triple: "x86_64"})
	require.NoError(t, err)
	names := regexp.MustCompile(`Op = "(\w+)"`).FindAllStringSubmatch(string(source), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		assert.NotNil(t, target.Opcode(name[1]), name[1])
	}
}
