package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/internal/lit/litconfig"
)

func TestReadVersion(t *testing.T) {
	version := "Acme - LLVM 19\n  DEBUG build with assertions.\n  Default target: i686-pc-win32\n\n  Registered Targets:\n"
	for _, arch := range []string{"aarch64_be", "arm64_32", "mips64el", "ppc64le", "r600", "sparcv9", "thumbeb", "toy32", "wasm32", "x86-64"} {
		version += "    " + arch + " - A machine\n"
	}
	var b litconfig.Build
	readVersion(&b, version)
	assert.Equal(t, []string{"AArch64", "Mips", "PowerPC", "AMDGPU", "Sparc", "ARM", "toy32", "toy", "WebAssembly", "X86"}, b.Targets)
	assert.Subset(t, b.Features, []string{"asserts", "debug", "powerpc-registered-target", "toy-registered-target"})
	assert.Equal(t, []string{"target=i686-pc-win32", "default_triple", "target-x86"}, tripleFeatures(b.Triple))
	assert.NotContains(t, tripleFeatures(""), "default_triple")
}
