package passes_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mirrun/mirrun/mirtest"
	"github.com/mirrun/mirrun/passes"
)

func TestFiles(t *testing.T) { mirtest.Run(t, "../testdata", mirtest.Options{Validate: true}) }

func TestEveryPassHasFiles(t *testing.T) {
	for _, pass := range passes.Builtin() {
		files, _ := filepath.Glob("../testdata/*/" + pass.Name + "/*")
		assert.NotEmpty(t, files, "testdata has no test of %s", pass.Name)
	}
}

func TestLookup(t *testing.T) {
	for _, want := range passes.Builtin() {
		got, ok := passes.Lookup(want.Name)
		assert.True(t, ok)
		assert.Equal(t, want.Description, got.Description)
	}
	_, ok := passes.Lookup("xray")
	assert.False(t, ok)
}
