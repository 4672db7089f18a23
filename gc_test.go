package mirrun

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func gcPercent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestOnlyTheFirstCollectionIsPostponed(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	runtime.GC()

	t.Setenv("GOGC", "100")
	postponeCollection()
	assert.EqualValues(t, 100, gcPercent(), "the user's GOGC stands")

	t.Setenv("GOGC", "")
	postponeCollection()
	assert.Greater(t, gcPercent(), uint64(100))
	runtime.GC()
	assert.Eventually(t, func() bool { return gcPercent() == 100 }, time.Minute, time.Millisecond)
}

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
