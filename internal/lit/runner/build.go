package runner

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/base/process"
	"github.com/mirrun/mirrun/internal/lit/litconfig"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// describeBuild returns the targets and features of llc, which is asked once, or else our own.
func (r *Runner) describeBuild(ctx context.Context) (litconfig.Build, error) {
	r.findBuild.Do(func() {
		b := &r.build
		b.Features = append(slices.Clone(r.Features), "true", "shell", "system-"+runtime.GOOS)
		if r.LLC != "" {
			b.Tools = r.toolFolders()[0]
			r.buildErr = r.askLLC(ctx, b)
		} else {
			for _, name := range targets.Names() {
				addTarget(b, name)
			}
			if host, err := targets.New(targets.Spec{}); err == nil {
				b.Triple = host.Triple().String()
			}
		}
		b.Features = append(b.Features, tripleFeatures(b.Triple)...)
		if runtime.GOOS != "windows" {
			b.Features = append(b.Features, "symlinks")
		}
		if os.Getuid() != 0 {
			b.Features = append(b.Features, "non-root-user")
		}
	})
	return r.build, r.buildErr
}

func (r *Runner) askLLC(ctx context.Context, b *litconfig.Build) error {
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()
	var version strings.Builder
	cmd := exec.Command(r.LLC, "--version")
	cmd.Stdout = &version
	if err := process.Run(ctx, cmd); err != nil && ctx.Err() != nil {
		return fmt.Errorf("llc --version: %w", err)
	} else if err != nil && r.Warn != nil {
		r.Warn(&mir.Diagnostic{Severity: mir.Warning, Message: fmt.Sprintf("llc --version failed (%v), so the tests that need a target may be skipped", err)})
	}
	readVersion(b, version.String())
	return nil
}

// readVersion takes from llc's account of itself its targets and default triple.
func readVersion(b *litconfig.Build, version string) {
	b.Features = append(b.Features, "llc", "object-emission")
	about, registered, _ := strings.Cut(version, "Registered Targets:")
	if strings.Contains(about, "with assertions") {
		b.Features = append(b.Features, "asserts")
	}
	if strings.Contains(about, "DEBUG build") {
		b.Features = append(b.Features, "debug")
	}
	for line := range strings.Lines(about) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), "Default target:"); ok {
			b.Triple = strings.TrimSpace(value)
		}
	}
	for line := range strings.Lines(registered) {
		if arch, _, ok := strings.Cut(line, " - "); ok {
			addTarget(b, strings.TrimSpace(arch))
		}
	}
}

// addTarget registers the backend that serves an architecture. That of a fork is
// guessed: toy32 may be served by Toy32 or by Toy.
func addTarget(b *litconfig.Build, arch string) {
	names := []string{arch, strings.TrimSuffix(strings.TrimSuffix(arch, "32"), "64")}
	if backend := backendOf(arch); backend != "" {
		names = []string{backend}
	}
	for _, name := range names {
		if !slices.Contains(b.Targets, name) {
			b.Targets, b.Features = append(b.Targets, name), append(b.Features, strings.ToLower(name)+"-registered-target")
		}
	}
}

func backendOf(arch string) string {
	stem := arch
	for _, variant := range [...]string{"_be", "be", "eb", "le", "el", "_32", "-64", "32", "64", "v9"} {
		stem = strings.TrimSuffix(stem, variant)
	}
	switch {
	case strings.HasPrefix(arch, "arm64") || stem == "aarch":
		return "AArch64"
	case stem == "amdgcn" || stem == "r600":
		return "AMDGPU"
	case stem == "thumb":
		return "ARM"
	case stem == "ppc":
		return "PowerPC"
	case stem == "wasm":
		return "WebAssembly"
	case stem == "dxil":
		return "DirectX"
	}
	const backends = "AMDGPU ARC ARM AVR BPF CSKY Hexagon Lanai LoongArch M68k Mips MSP430 NVPTX PowerPC RISCV Sparc SPIRV SystemZ VE WebAssembly X86 XCore Xtensa"
	for backend := range strings.FieldsSeq(backends) {
		if strings.EqualFold(backend, stem) {
			return backend
		}
	}
	return ""
}

// tripleFeatures returns what lit derives from the default triple.
func tripleFeatures(triple string) []string {
	features := []string{"target=" + triple}
	if triple == "" {
		return features
	}
	features = append(features, "default_triple")
	arch, system, _ := strings.Cut(triple, "-")
	switch {
	case arch == "arm64" || strings.HasPrefix(arch, "aarch64"):
		arch = "aarch64"
	case strings.HasPrefix(arch, "arm"):
		arch = "arm"
	case len(arch) == 4 && strings.HasSuffix(arch, "86"):
		arch = "x86"
	}
	if slices.Contains([]string{"x86", "x86_64", "aarch64", "arm", "loongarch64"}, arch) {
		features = append(features, "target-"+arch)
	}
	for _, name := range [...]string{"linux", "apple"} {
		if arch == "x86_64" && strings.Contains(system, name) {
			features = append(features, "x86_64-"+name)
		}
	}
	host := strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64", "386", "x86").Replace(runtime.GOARCH)
	if arch == host && strings.Contains(system, runtime.GOOS) {
		features = append(features, "native", "host="+triple)
	}
	return features
}

// toolFolders returns where the programs beside llc are: beside the file itself, and
// beside a link to it, unless PATH has a place for that folder.
func (r *Runner) toolFolders() []string {
	folders := []string{filepath.Dir(realPath(r.LLC))}
	if named := filepath.Dir(r.LLC); named != folders[0] && !slices.Contains(filepath.SplitList(os.Getenv("PATH")), named) {
		folders = append(folders, named)
	}
	return folders
}
