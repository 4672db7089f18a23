// Package targets says what a machine is: its opcodes, registers and register
// classes, and how a triple, a CPU and features configure it.
//
// The facts are LLVM's, embedded as data and decoded on first use. Everything
// here is safe for concurrent use. The values and slices that it returns are
// shared: do not change them.
package targets

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A Spec chooses a target, as llc's flags do.
type Spec struct {
	Triple   string // -mtriple; the host's if empty
	Arch     string // -march, or one of [Names]; replaces the triple's architecture
	CPU      string // -mcpu
	Features string // -mattr: "+avx2,-sse4a"
	File     string // -target-file: a dump or a description in YAML, to use in place of the built-in machines

	// Lenient is for the MIR of another release of LLVM, or of a fork. Its header keys
	// and spellings are kept as written. Unless File has its facts, so are the names
	// that the built-in machines lack, and the machine itself need not be one of them.
	Lenient bool
}

// A Target is a machine configured by a triple, a CPU and features.
type Target struct {
	*machine
	settings
	triple     Triple
	cpu, flags string
	handle     machinedesc.Handle

	root       *Target  // the one that New returned
	subtargets sync.Map // in root, from subtargetKey to *Target
}

type rootKey struct {
	triple     Triple
	cpu, flags string
}

type subtargetKey struct{ cpu, flags string }

// New returns the target that spec chooses. As in llc, a CPU or feature that
// the machine does not have is ignored; see [Target.KnowsCPU] and [Target.KnowsFeature].
func New(spec Spec) (*Target, error) {
	// A target is kept, but not the file that its spec was cut from.
	for _, text := range []*string{&spec.Triple, &spec.Arch, &spec.CPU, &spec.Features} {
		*text = strings.Clone(*text)
	}
	if b := findBuiltin(spec.Arch); b != nil {
		spec.Arch = cmp.Or(b.arch, b.name)
	}
	open := openBuiltin
	if spec.File != "" {
		open = openFile
	}
	m, triple, err := open(spec)
	if err != nil {
		return nil, err
	}
	key := rootKey{triple, spec.CPU, spec.Features}
	t, ok := m.roots.Load(key)
	if !ok {
		fresh := newTarget(m, triple, spec.CPU, spec.Features)
		fresh.root = fresh
		t, _ = m.roots.LoadOrStore(key, fresh)
	}
	return t.(*Target), nil
}

func openBuiltin(spec Spec) (*machine, Triple, error) {
	triple, a := parseTriple(cmp.Or(spec.Triple, hostTriple()), spec.Arch)
	b := findBuiltin(a.machine)
	if b != nil {
		return b.open(), triple, nil
	}
	if d := machinedesc.Builtin(a.name, commonOpcodes); d != nil {
		return describedMachine(d), triple, nil
	}
	if spec.Lenient {
		return newMachine(commonOpcodes().Blank(a.name)), triple, nil
	}
	names := slices.Concat(Names(), machinedesc.BuiltinArches())
	return nil, triple, fmt.Errorf("unknown architecture %q; the machines are %s", a.name, strings.Join(names, ", "))
}

func openFile(spec Spec) (*machine, Triple, error) {
	data, err := textfile.ReadFile(spec.File)
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		return nil, Triple{}, fmt.Errorf("cannot read %s: %w", spec.File, err)
	} else if err != nil {
		return nil, Triple{}, err
	}
	m, err := loadMachine(spec.File, data)
	if err != nil {
		return nil, Triple{}, err
	}
	triple, _ := parseTriple(cmp.Or(spec.Triple, m.arches[0]), spec.Arch)
	if !slices.Contains(m.arches, triple.Arch) {
		return nil, triple, fmt.Errorf("%s describes %s, not %q", spec.File, strings.Join(m.arches, ", "), triple.Arch)
	}
	return m, triple, nil
}

func newTarget(m *machine, triple Triple, cpu, flags string) *Target {
	cpu = m.ownNameOfCPU(cpu)
	t := &Target{machine: m, triple: triple, cpu: cpu, flags: flags, handle: machinedesc.Hold(m.description)}
	t.settings = newSettings(t)
	return t
}

// Subtarget returns the target of a function with these "target-cpu" and
// "target-features" attributes, either of which may be empty. As in llc, the
// function's CPU wins over [Spec.CPU], and [Spec.Features] win over the
// function's. Opcodes, classes, banks and masks are shared with t.
func (t *Target) Subtarget(cpu, features string) *Target {
	root := t.root
	key := subtargetKey{cmp.Or(cpu, root.cpu), features}
	if key == (subtargetKey{cpu: root.cpu}) {
		return root
	}
	sub, ok := root.subtargets.Load(key)
	if !ok {
		key = subtargetKey{strings.Clone(key.cpu), strings.Clone(features)}
		fresh := newTarget(t.machine, t.triple, key.cpu, features+","+root.flags)
		fresh.root = root
		sub, _ = root.subtargets.LoadOrStore(key, fresh)
	}
	return sub.(*Target)
}

// Extend is for mirrun's reader, which gives it the opaque names that a file needs.
func (t *Target) Extend(names targetdata.Handle) *Target {
	extended := newTarget(newMachine(targetdata.Extend(t.source, names)), t.triple, t.cpu, t.flags)
	extended.root = extended
	return extended
}

// Name returns the machine's name, as in [Names].
func (t *Target) Name() string { return t.name }

// Triple returns the triple, normalized.
func (t *Target) Triple() Triple { return t.triple }

// CPU returns the CPU that was asked for, with an alias resolved, or "" for the triple's default.
func (t *Target) CPU() string { return t.cpu }

// Features returns the features that were asked for, as -mattr spells them.
func (t *Target) Features() string { return strings.Trim(t.flags, ",") }

// DataLayout returns the layout string of an IR module for this triple.
func (t *Target) DataLayout() string { return t.layout() }

// PointerBits returns the size of a pointer in address space 0.
func (t *Target) PointerBits() int { return nth(t.pointerBits(), 0) }

// FunctionAlignment returns the least alignment of a function, in bytes.
func (t *Target) FunctionAlignment() uint64 { return uint64(max(nth(t.functionAlign(), 0), 1)) }

// StackAlignment returns the alignment of the stack at a call, in bytes.
func (t *Target) StackAlignment() uint64 { return uint64(max(nth(t.stackAlign(), 0), 1)) }
