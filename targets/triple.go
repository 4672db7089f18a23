package targets

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
)

// A Triple says which architecture and system code is for. Its fields are
// canonical and have no versions: i686-apple-macos10.15 gives "i386", "apple",
// "macosx" and "".
type Triple struct {
	Arch   string // "x86_64", "i386", "aarch64", "thumb", "riscv64"...
	Vendor string // "unknown" if none is given
	OS     string // "unknown" if none is given
	Env    string // "" if none is given

	sub    string // see arch.sub
	format string // if the triple names one
	text   string
}

// String returns the triple with its parts in their places, and with the
// spellings and versions that it was given: "i686-unknown-linux-gnu".
func (t Triple) String() string {
	return cmp.Or(t.text, strings.TrimSuffix(t.Arch+"-"+t.Vendor+"-"+t.OS+"-"+t.Env, "-"))
}

// IsWindows reports whether the system is Windows, MinGW and Cygwin included.
func (t Triple) IsWindows() bool { return t.OS == "windows" }

// IsDarwin reports whether the system is one of Apple's.
func (t Triple) IsDarwin() bool { return hasWord(darwinSystems, t.OS) }

// ObjectFormat returns "elf", "macho", "coff", "xcoff", "goff", "wasm" or "spirv".
func (t Triple) ObjectFormat() string {
	switch {
	case t.format != "":
		return t.format
	case strings.HasPrefix(t.Arch, "wasm"):
		return "wasm"
	case strings.HasPrefix(t.Arch, "spirv"):
		return "spirv"
	case t.IsDarwin():
		return "macho"
	case t.IsWindows(), t.OS == "uefi":
		return "coff"
	case t.OS == "aix":
		return "xcoff"
	case t.OS == "zos":
		return "goff"
	}
	return "elf"
}

// has reports whether a condition of a dump's rule, such as os=linux, holds.
func (t Triple) has(part, value string) bool {
	switch part {
	case "arch":
		return t.Arch == value
	case "sub":
		return t.sub == value
	case "os":
		return t.OS == value
	case "env":
		return t.Env == value
	}
	return part == "format" && t.ObjectFormat() == value
}

// Where one name starts another, the longer comes first.
const (
	vendors       = "apple pc scei sie fsl ibm img mti nvidia csr amd mesa suse oe intel meta"
	darwinSystems = "darwin macosx ios tvos watchos bridgeos driverkit xros"
	systems       = darwinSystems + " macos visionos linux windows win32 mingw cygwin msys uefi freebsd kfreebsd netbsd" +
		" openbsd dragonfly fuchsia solaris haiku hurd aix zos lv2 rtems elfiamcu ps4 ps5 cuda nvcl amdhsa amdpal" +
		" mesa3d vulkan hermit wasi emscripten liteos serenity managarm"
	environments = "eabihf eabi gnuabin32 gnuabi64 gnueabihf gnueabi gnux32 gnu_ilp32 gnu code16 android muslabin32" +
		" muslabi64 musleabihf musleabi muslx32 musl msvc itanium cygnus coreclr simulator macabi opencl ohos llvm"
	formats = "xcoff coff elf goff macho wasm spirv"
)

// The places that follow the architecture.
const (
	vendorPlace = iota
	osPlace
	envPlace
	formatPlace
	numPlaces
)

// parseTriple accepts the parts after the architecture in any order. A
// non-empty archName replaces the architecture.
func parseTriple(text, archName string) (Triple, arch) {
	parts := strings.Split(text, "-")
	a := findArch(cmp.Or(archName, parts[0]))
	switch archName {
	case "":
	case "x86", "x86-64": // only -march takes these
		parts[0] = a.name
	default:
		parts[0] = archName
	}
	places := placeParts(parts[1:])
	fillInDefaults(&places)
	t := Triple{
		Arch: a.name, sub: a.sub, Vendor: places[vendorPlace], format: places[formatPlace],
		OS:  cmp.Or(leadingWord(systems, places[osPlace]), places[osPlace]),
		Env: cmp.Or(leadingWord(environments, places[envPlace]), places[envPlace]),
	}
	switch {
	case t.OS == "macos":
		t.OS = "macosx"
	case t.OS == "visionos":
		t.OS = "xros"
	case t.Env == "" && strings.HasPrefix(parts[0], "mipsn32"):
		t.Env = "gnuabin32"
	}
	t.text = parts[0] + "-" + strings.Join(slices.DeleteFunc(places[:], func(p string) bool { return p == "" }), "-")
	return t, a
}

// placeParts puts each part that it knows in its place, and the others in the
// first free place from where they stand.
func placeParts(parts []string) (places [numPlaces]string) {
	placed := make([]bool, len(parts))
	for i, part := range parts {
		if place, ok := placeOf(part); ok && places[place] == "" {
			places[place], placed[i] = part, true
		}
	}
	for i, part := range parts {
		for place := i; place < formatPlace && !placed[i]; place++ {
			if places[place] == "" {
				places[place], placed[i] = part, true
			}
		}
	}
	return places
}

func placeOf(part string) (int, bool) {
	switch {
	case hasWord(vendors, part):
		return vendorPlace, true
	case leadingWord(systems, part) != "":
		return osPlace, true
	case leadingWord(environments, part) != "":
		return envPlace, true
	}
	return formatPlace, hasWord(formats, part)
}

func fillInDefaults(places *[numPlaces]string) {
	vendor, system, env := &places[vendorPlace], &places[osPlace], &places[envPlace]
	if *vendor == "none" && *system == "" && *env != "" {
		*vendor, *system = "", "none"
	}
	switch leadingWord(systems, *system) {
	case "mingw":
		*system, *env = "windows", "gnu"
	case "cygwin", "msys":
		*system, *env = "windows", "cygnus"
	case "windows", "win32":
		*system = "windows"
		if format := places[formatPlace]; *env == "" && (format == "" || format == "coff") {
			*env, places[formatPlace] = "msvc", ""
		}
	}
	*vendor, *system = cmp.Or(*vendor, "unknown"), cmp.Or(*system, "unknown")
}

// leadingWord returns the first of words that text starts with, or "".
func leadingWord(words, text string) string {
	for word := range strings.FieldsSeq(words) {
		if strings.HasPrefix(text, word) {
			return word
		}
	}
	return ""
}

func hostTriple() string {
	name := runtime.GOARCH
	switch name {
	case "386":
		name = "i386"
	case "amd64":
		name = "x86_64"
	case "loong64":
		name = "loongarch64"
	case "mipsle", "mips64le":
		name = strings.TrimSuffix(name, "le") + "el"
	}
	switch runtime.GOOS {
	case "darwin":
		return name + "-apple-darwin"
	case "linux":
		return name + "-linux-gnu"
	}
	return name + "-" + runtime.GOOS
}
