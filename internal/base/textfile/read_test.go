package textfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFileOverTheLimitIsNotRead(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "sparse"))
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, file.Truncate(MaxSize+1))

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = ReadFile(file.Name())
	runtime.ReadMemStats(&after)
	assert.ErrorIs(t, err, ErrTooLarge)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

func TestLongStreamIsReadWhole(t *testing.T) {
	text := strings.Repeat("0123456\n", maxHeld/8) + "end"
	read, err := Read(strings.NewReader(text))
	require.NoError(t, err)
	assert.True(t, text == string(read))
}

type zeros struct{ given int }

func (z *zeros) Read(p []byte) (int, error) {
	clear(p)
	z.given += len(p)
	return len(p), nil
}

func TestEndlessZerosAreRefusedEarly(t *testing.T) {
	var z zeros
	_, err := Read(&z)
	assert.ErrorContains(t, err, "not text")
	assert.Equal(t, maxHeld+1, z.given)
}

func TestCheckEncoding(t *testing.T) {
	for text, want := range map[string]*EncodingError{
		"caf\u00e9 \ufffd":  nil,
		"caf\xe9\n":         {3, 0xE9},
		"\xff\xfea\x00":     {0, 0xFF},
		"a\x00b\x00":        {1, 0},
		"\ufffd\xe2\x82 no": {3, 0xE2},
	} {
		assert.Equal(t, want, CheckEncoding(text), "%q", text)
	}
}
