package targets

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

func TestDumpsComeFromTheReleaseThatVersionNames(t *testing.T) {
	for i := range builtins {
		assert.Contains(t, (*builtins[i].dump)[:100], "LLVM "+targetdata.Release+",", builtins[i].name)
	}
}
