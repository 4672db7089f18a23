package silicon

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/targets"
)

// An outcome is how the interpreter ended a run.
type outcome struct {
	value, known state
	stop         error // nil if it finished
	refused      bool  // it stopped since the meaning cannot be run
}

// load prepares the probes of some subjects. The program is not seeded, so an opcode
// whose meaning fails is refused, and does not become an unknown function.
func (m *machine) load(subjects []*subject) (*interp.Program, error) {
	options := mirparse.Options{Target: targets.Spec{Triple: m.triple(), Features: m.features}}
	module, err := mirparse.Parse("probes.mir", m.module(subjects, false), options)
	if err != nil {
		return nil, err
	}
	return interp.Load(module, interp.Options{Count: true})
}

// An interpreter runs one probe.
type interpreter struct {
	program  *interp.Program
	function string
	memory   slot // that the probe may reach
	loose    bool
	touched  []slot // the registers that its operations mention
	settings []interp.Setting
}

func (m *machine) interpreterOf(program *interp.Program, p *probe) *interpreter {
	in := &interpreter{program: program, function: p.name, loose: p.loose, memory: p.reach()}
	cells := program.Code.Lower(program.Code.Body(p.name)).Touched
	for _, s := range m.registers {
		if slices.ContainsFunc(program.Code.Register(s.reg), func(f micro.Field) bool { return slices.Contains(cells, f.Slot) }) {
			in.touched, in.settings = append(in.touched, s), append(in.settings, interp.Setting{Register: s.name, Value: new(big.Int)})
		}
	}
	return in
}

func (in *interpreter) run(start *state, got *outcome) {
	call := interp.Call{Function: in.function, Manner: interp.Bare, Inputs: interp.Inputs{Registers: in.settings}}
	for i, s := range in.touched {
		bytes := slices.Clone(s.of(start))
		slices.Reverse(bytes)
		in.settings[i].Value.SetBytes(bytes)
	}
	if in.memory.size > 0 {
		call.Memory = []interp.Stretch{{Address: stateAddress + uint64(in.memory.at), Bytes: in.memory.of(start)}}
	}
	result, err := in.program.Run(call)
	if got.stop, got.refused = err, result.End == interp.Refused; err != nil {
		return
	}
	got.value = *start
	for at := 0; at < len(got.known); at += 8 {
		got.known.put(at, 8, micro.Ones(64))
	}
	end := result.Observed[len(result.Observed)-1]
	for _, s := range in.touched {
		value, _ := end.Value(s.name)
		for i, limb := range value.Limbs {
			if in.loose && limb.Marks&micro.Chosen != 0 {
				limb.Undefined = micro.Ones(64)
			}
			got.put(s.at+8*i, min(s.size-8*i, 8), limb)
		}
	}
	for _, change := range end.Memory {
		if at := change.Address - stateAddress; at >= memoryAt && at < uint64(len(start)) {
			got.put(int(at), 1, change.Now)
		} else {
			got.stop = fmt.Errorf("it writes outside the memory, at %#x", change.Address)
		}
	}
}

func (o *outcome) put(at, bytes int, c micro.Cell) {
	o.value.put(at, bytes, c.Bits)
	o.known.put(at, bytes, ^c.Undefined)
}

func (o *outcome) isUndefined(s slot) bool {
	return !slices.ContainsFunc(s.of(&o.known), func(b byte) bool { return b != 0 })
}
