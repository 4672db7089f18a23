package dump

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/targets"
)

//go:embed dumper/machines
var knownMachines string

// A machine is what one run of the dumper describes.
type machine struct {
	name    string
	backend string   // LLVM's name for it, which amdgcn and r600 share
	arches  []string // the first is the default
	novel   []string // those of the arches that LLVM 22 lacks
}

// machinesOf returns the machines of an LLVM, given the output of dumper --arches.
// An architecture that we do not know joins its backend's machine, or founds one.
func machinesOf(listing string) []machine {
	var arches []string
	backends := map[string]string{}
	for line := range strings.Lines(listing) {
		if words := strings.Fields(line); len(words) == 2 {
			arches, backends[words[0]] = append(arches, words[0]), words[1]
		}
	}
	var all []machine
	for line := range strings.Lines(knownMachines) {
		words := strings.Fields(line)
		if i := slices.IndexFunc(words[1:], func(a string) bool { return backends[a] != "" }); words[0] != "#" && i >= 0 {
			all = append(all, machine{name: words[0], backend: backends[words[1+i]], arches: words[1:]})
		}
	}
	for _, arch := range arches {
		if slices.ContainsFunc(all, func(m machine) bool { return slices.Contains(m.arches, arch) }) {
			continue
		}
		i := slices.IndexFunc(all, func(m machine) bool { return m.backend == backends[arch] })
		if i < 0 {
			i, all = len(all), append(all, machine{name: strings.ToLower(backends[arch]), backend: backends[arch]})
		}
		all[i].arches, all[i].novel = append(all[i].arches, arch), append(all[i].novel, arch)
	}
	return all
}

// choose returns the machines that the names ask for, or all if there are no names.
func choose(all []machine, names []string) ([]machine, error) {
	for _, name := range names {
		if !slices.ContainsFunc(all, func(m machine) bool { return m.answersTo(name) }) {
			err := &NoMachineError{Name: name}
			for _, m := range all {
				err.Machines = append(err.Machines, m.name)
			}
			return nil, err
		}
	}
	return slices.DeleteFunc(all, func(m machine) bool { return len(names) > 0 && !slices.ContainsFunc(names, m.answersTo) }), nil
}

func (m machine) answersTo(name string) bool {
	arch, _, _ := strings.Cut(name, "-")
	if strings.EqualFold(name, m.name) || strings.EqualFold(name, m.backend) || slices.Contains(m.arches, arch) {
		return true
	}
	t, err := targets.New(targets.Spec{Triple: name}) // for other spellings, such as arm64 and i686
	return name != "" && err == nil && t.Name() == m.name
}

// A NoMachineError is a request for a machine that the LLVM was built without.
type NoMachineError struct {
	Name     string
	Machines []string // those that it has
}

func (e *NoMachineError) Error() string { return "this LLVM has no machine '" + e.Name + "'" }
