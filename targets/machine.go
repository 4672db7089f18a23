package targets

import (
	"sync"

	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A machine holds the facts that all its subtargets share, each decoded from
// the source when it is first asked for.
type machine struct {
	source      targetdata.Source
	description *machinedesc.Description // or nil, for a machine of LLVM's
	name        string
	arches      []string

	opcodes, registers, subIndices, classes, banks, masks, features *names

	opcode   lazy[Opcode]
	register lazy[register]
	subIndex lazy[subIndex]
	class    lazy[Class]
	bank     lazy[Bank]
	mask     lazy[RegMask]
	forms    lazy[opcodeForms]

	allClasses func() []*Class
	values     func() namedValues
	supers     sync.Map // from classAndIndex to *bitset.BitSet
	roots      sync.Map // from rootKey to *Target, so that the tests of a suite work out its settings once
}

func newMachine(source targetdata.Source) *machine {
	m := &machine{source: source}
	m.name, m.arches = source.Machine()
	m.opcodes = newNames(source, targetdata.Opcodes)
	m.registers = newNames(source, targetdata.Registers)
	m.subIndices = newNames(source, targetdata.SubIndices)
	m.classes = newNames(source, targetdata.Classes)
	m.banks = newNames(source, targetdata.Banks)
	m.masks = newNames(source, targetdata.Masks)
	m.features = newNames(source, targetdata.Features)
	m.opcode = newLazy(m.opcodes.count(), m.decodeOpcode)
	m.forms = newLazy(m.opcodes.count(), m.decodeForms)
	m.register = newLazy(m.registers.count(), m.decodeRegister)
	m.subIndex = newLazy(m.subIndices.count(), m.decodeSubIndex)
	m.class = newLazy(m.classes.count(), m.decodeClass)
	m.bank = newLazy(m.banks.count(), m.decodeBank)
	m.mask = newLazy(m.masks.count(), m.decodeMask)
	m.allClasses = sync.OnceValue(m.class.all)
	m.values = sync.OnceValue(m.decodeValues)
	return m
}

// convert turns a source's plain numbers into registers or units.
func convert[T ~uint32](ids []int) []T {
	if len(ids) == 0 {
		return nil
	}
	out := make([]T, len(ids))
	for i, id := range ids {
		out[i] = T(id)
	}
	return out
}
