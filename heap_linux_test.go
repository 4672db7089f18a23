package mirrun

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyLargeFilesHaveTheHeapPrepared(t *testing.T) {
	collections := func(args ...string) uint32 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		prepareHeap(args)
		runtime.ReadMemStats(&after)
		return after.NumForcedGC - before.NumForcedGC
	}
	small, large := filepath.Join(t.TempDir(), "small.mir"), filepath.Join(t.TempDir(), "large.mir")
	require.NoError(t, os.WriteFile(small, make([]byte, largeInput-1), 0o666))
	require.NoError(t, os.WriteFile(large, make([]byte, largeInput), 0o666))
	assert.Zero(t, collections("-o", "absent.mir", small, "-"))
	assert.EqualValues(t, 1, collections("-O0", small, large))
}
