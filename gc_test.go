package mirrun

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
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
	paceCollection(nil)
	assert.EqualValues(t, 100, gcPercent(), "the user's GOGC stands")

	t.Setenv("GOGC", "")
	paceCollection([]string{"test", "."})
	assert.EqualValues(t, 100, gcPercent(), "a suite is collected from the start")
	assert.Len(t, ballast, suiteGarbage)

	paceCollection([]string{"f.mir"})
	assert.Greater(t, gcPercent(), uint64(100))
	runtime.GC()
	assert.Eventually(t, func() bool { return gcPercent() == 100 }, time.Minute, time.Millisecond)
}
