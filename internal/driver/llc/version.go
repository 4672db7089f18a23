package llc

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A Release is the first two numbers of a version of LLVM. The zero Release is unknown.
type Release struct{ Major, Minor int }

func parseRelease(version string) (r Release) {
	fmt.Sscanf(version, "%d.%d", &r.Major, &r.Minor)
	return r
}

// IsBuiltIn reports whether the built-in tables come from r.
func (r Release) IsBuiltIn() bool { return r == parseRelease(targetdata.Release) }

// ReleaseOf returns the release that the llc at path claims to be. Starting llc takes
// longer than most of our runs, so the answer is kept on disk until the file changes.
func ReleaseOf(ctx context.Context, path string) Release {
	info, err := os.Stat(path)
	if err != nil {
		return Release{}
	}
	stamp := fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
	cache, noCache := os.UserCacheDir()
	memo := filepath.Join(cache, "mirrun", "releases", fmt.Sprintf("%.16x", sha256.Sum256([]byte(path))))
	if saved, err := os.ReadFile(memo); noCache == nil && err == nil && strings.HasPrefix(string(saved), stamp) {
		return parseRelease(string(saved[len(stamp):]))
	}
	var output strings.Builder
	cmd := exec.Command(path, "--version")
	cmd.Stdout = &output
	if process.Run(ctx, cmd) != nil {
		return Release{}
	}
	_, version, _ := strings.Cut(output.String(), "LLVM version ")
	r := parseRelease(version)
	if noCache == nil && os.MkdirAll(filepath.Dir(memo), 0o777) == nil {
		textfile.Replace(memo, strings.NewReader(fmt.Sprint(stamp, r.Major, ".", r.Minor))) // if this fails, llc is asked again
	}
	return r
}
