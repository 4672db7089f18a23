package targetdata_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

const folder = "../../../targets/data/"

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestCheckedInDumpsAreSoundAndSmall(t *testing.T) {
	paths, err := filepath.Glob(folder + "*.txt")
	require.NoError(t, err)
	require.Len(t, paths, 23)
	size := 0
	for _, path := range paths {
		text := read(t, path)
		size += len(text)
		_, err := targetdata.Load(path, []byte(text))
		assert.NoError(t, err)
	}
	assert.Less(t, size, 15_000_000)
}

func TestLoadAcceptsWhatEditorsDo(t *testing.T) {
	clean := read(t, folder+"bpf.txt")
	saved := "\uFEFF" + strings.ReplaceAll(strings.TrimSuffix(clean, "\n"), "\n", "\r\n")
	dump, err := targetdata.Load("bpf.txt", []byte(saved))
	require.NoError(t, err)
	assert.Equal(t, targetdata.Open(clean), dump)
}

func TestLoadNamesTheDamage(t *testing.T) {
	clean := read(t, folder+"bpf.txt")
	for _, c := range []struct{ find, put, want string }{
		{`(?s).*`, "", "not a target dump"},
		{`target 1`, "target 2", `format "2"`},
		{`~end.*`, "", "cut short"},
		{`\nmachine`, "\nzachine", "out of order"},
		{`\nrule stack-align.*`, "", "lines were lost"},
		{`\nop 5 .*`, "", "no row for op 5"},
		{`(\nop 5 \w+) .*`, "$1 @99999", `no row "@99999"`},
		{`(\nop 5 \w+) .*`, "$1", "field is missing"},
		{`(\nop 5 .*)`, "$1 1", "too many fields"},
		{`(\nclass 0 \w+ \w+ 1) \S+`, "$1 900", "no reg 900"},
		{`(\nclass 0 \w+ \w+ 1) \S+`, "$1 1..999999999", "too long"},
		{`(\nreg 1) \w+`, "$1 zz", "out of order here"},
		{`count unit \d+`, "count unit many", "not a number"},
		{`(rule class-sizes) \S+`, "$1 1", "three sizes"},
	} {
		damaged := regexp.MustCompile(c.find).ReplaceAllString(clean, c.put)
		_, err := targetdata.Load("my.txt", []byte(damaged))
		require.Error(t, err, c.want)
		assert.Regexp(t, `^my.txt:\d+: .*`+c.want, err.Error())
	}
}

func TestSealedDumpIsCheckedAgainOnlyIfItChanges(t *testing.T) {
	clean := read(t, folder+"bpf.txt")
	sealed, err := targetdata.Seal("bpf.txt", []byte(clean))
	require.NoError(t, err)
	for _, text := range []string{string(sealed), strings.ReplaceAll(string(sealed), "\n", "\r\n")} {
		dump, err := targetdata.Load("bpf.txt", []byte(text))
		require.NoError(t, err)
		assert.Equal(t, targetdata.Open(string(sealed)), dump)
		assert.Equal(t, targetdata.Open(clean).Opcode(400), dump.Opcode(400))
	}
	_, err = targetdata.Load("bpf.txt", []byte(strings.Replace(string(sealed), "count op ", "count op 9", 1)))
	assert.ErrorContains(t, err, "there is no row for op")
	_, err = targetdata.Seal("bpf.txt", []byte(clean[:len(clean)/2]))
	assert.ErrorContains(t, err, "cut short")
}
