package targets

import (
	"bytes"

	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// Description is opaque. It lets mirrun's own passes reach the YAML file that t may come from.
func (t *Target) Description() machinedesc.Handle { return t.handle }

// commonOpcodes takes LLVM's target-independent opcodes from its smallest machine.
func commonOpcodes() machinedesc.Common {
	return machinedesc.Common{Source: targetdata.Open(msp430Dump)}
}

func describedMachine(d *machinedesc.Description) *machine {
	m := newMachine(d.Source())
	m.description = d
	return m
}

// loadMachine reads a dump, which starts with its format, or else a description.
func loadMachine(name string, data []byte) (*machine, error) {
	if bytes.HasPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("!mirrun-target")) {
		dump, err := targetdata.Load(name, data)
		if err != nil {
			return nil, err
		}
		return newMachine(dump), nil
	}
	d, err := machinedesc.Load(name, data, commonOpcodes())
	if err != nil {
		return nil, err
	}
	return describedMachine(d), nil
}
