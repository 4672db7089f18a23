package interp

// What a function reads before anything has written it. With a seed, each such value follows
// from the seed and its place alone, so that two versions of a function see the same.

import (
	"hash/fnv"
	"math/big"
	"math/bits"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// These bound what a seed supplies.
const (
	maxInputBytes    = 1 << 20
	maxFragmentStack = 1 << 24
)

// Patterns is how many seeds it takes for undefined bits to have held zeros, ones and a mixture.
const Patterns = 4

// Inputs are the state in which a call starts.
type Inputs struct {
	Registers []Setting
	Memory    []Stretch
	Seed      uint64 // counts if the Program is seeded; 0 supplies zeros

	// Tolerant goes on where an undefined value decides something, with bits that the seed picks.
	Tolerant bool
	// Listing lists the registers that the function does not restore, and is no error.
	Listing bool
	// Recording asks for Result.Read.
	Recording bool
	// Padding lies above a frame that is not lowered, to show what depends on its place.
	Padding uint64
	// MaxSteps, if not 0, stands for that of the Options.
	MaxSteps int64
}

// A Setting gives a register a value: one called "$w0" or "%3", or a flag such as "$zf".
type Setting struct {
	Register string
	Value    *big.Int
	After    uint64 // the number of the unknown call that leaves it so; 0 for the start
	Bits     int    // of the register, in Result.Read
}

// A Stretch gives memory its bytes.
type Stretch struct {
	Address uint64
	Bytes   []byte
	After   uint64 // as in a Setting
}

type givenByte struct{ epoch, address uint64 }

// An Access is one to memory that a seed supplies.
type Access struct {
	Instr         *mir.Instr
	Address, Size uint64
	Stores        bool
	Epoch         uint64 // how many calls have come before
	IsArgument    bool   // on the caller's stack
}

// world is what lies around the code.
type world struct {
	inputs  memory.Inputs
	given   map[givenByte]byte
	garbage uint64 // what undefined bits hold

	epoch      uint64      // memory is new after each unknown call
	epochMarks micro.Marks // of that memory
	escaped    []placed
	sources    uint64 // how many values opaque sources have given
	fences     int    // among the observations
	tailCall   uint64 // the number of the call that the outermost function has ended in, or 0
}

// The kinds of place that a seed supplies.
const (
	registerInput = iota
	memoryInput
	objectInput
)

func mix(values ...uint64) uint64 {
	h := uint64(0x9e3779b97f4a7c15)
	for _, v := range values {
		high, low := bits.Mul64(h^v^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
		h = bits.RotateLeft64(h, 23) + (high ^ low)
	}
	return h
}

func hashOf(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// Draw turns random bits into a word that is often small, aligned or at the edge of a range.
func Draw(random uint64) uint64 {
	n, choice := mix(random), random>>8
	switch random % 16 {
	case 0:
		return 0
	case 1:
		return choice%3 - 1
	case 2, 3:
		return choice%130 - 64
	case 4:
		return (1<<(8<<(choice%4)-1) - choice>>2%2) ^ -(choice >> 3 % 2)
	case 5:
		return n >> (choice % 64)
	case 6:
		return Draw(n)<<32 | Draw(n+1)&micro.Ones(32)
	case 7, 8, 9:
		return n &^ 63
	}
	return n
}

func (t *thread) supplied(place ...uint64) uint64 {
	if t.call.Seed == 0 {
		return 0
	}
	n := Draw(mix(mix(place...), t.call.Seed))
	if t.call.Seed/Patterns%4 == 3 { // so that all pointers are aligned at once
		n &^= 15
	}
	return n
}

func (t *thread) resetWorld() {
	t.world = world{inputs: memory.Inputs{Word: func(address uint64) micro.Cell { return t.inputWord(address, t.epoch) }}}
	if t.memory.Inputs, t.memory.Garbage = nil, 0; t.options.Seeded {
		t.garbage = [...]uint64{micro.Ones(64), mix(t.call.Seed), 0, ^mix(t.call.Seed)}[t.call.Seed%Patterns]
		t.memory.Inputs, t.memory.Garbage = &t.inputs, byte(t.garbage)
	}
	for _, s := range t.call.Memory {
		if t.memory.Inputs = &t.inputs; t.given == nil {
			t.given = make(map[givenByte]byte, len(s.Bytes))
		}
		for i, b := range s.Bytes {
			t.given[givenByte{s.After, s.Address + uint64(i)}] = b
		}
	}
}

// inputWord returns memory outside the objects. Without a seed, what is not given is undefined.
func (t *thread) inputWord(address, epoch uint64) micro.Cell {
	c := micro.Cell{Undefined: micro.Ones(64)}
	if t.isCallersStack(address) {
		epoch = 0
	}
	if t.options.Seeded {
		c = micro.Cell{Bits: t.supplied(memoryInput, epoch, address), Marks: t.epochMarks * micro.Marks(min(epoch, 1))}
	}
	for i := uint64(0); i < 8 && t.given != nil; i++ {
		if b, ok := t.given[givenByte{epoch, address + i}]; ok {
			c.Bits, c.Undefined = c.Bits&^(0xff<<(8*i))|uint64(b)<<(8*i), c.Undefined&^(0xff<<(8*i))
		}
	}
	return c
}

func (t *thread) isCallersStack(address uint64) bool { return address-t.StackTop < 1<<12 }

// invariant reads memory as it was at the start.
func (t *thread) invariant(address, size uint64) (c micro.Cell) {
	for i := range size {
		at, to := address+i, 8*i
		if t.BigEndian {
			to = 8 * (size - 1 - i)
		}
		word := t.inputWord(at&^7, 0)
		c.Bits, c.Undefined = c.Bits|word.Bits>>(at%8*8)&0xff<<to, c.Undefined|word.Undefined>>(at%8*8)&0xff<<to
	}
	if t.isCallersStack(address) {
		c, _ = t.memory.Load(address, size)
	}
	return c
}

// note keeps an account of the accesses to inputs.
func (t *thread) note(address, size uint64, stores bool) {
	if !t.options.Seeded || t.site == 0 || !t.memory.IsInput(address) {
		return
	} else if t.Word < 64 && t.Described == nil && address+size > 1<<t.Word {
		t.fail("%s reaches past the end of the address space", t.doer())
	} else if size > maxInputBytes/16 || t.inputs.Size() > maxInputBytes {
		t.stop(Exhausted, "%s reaches more memory than a seed supplies", t.doer())
	} else if len(t.result.Accesses) < maxInputBytes && t.Sites[t.site].Instr != nil { // else it is the caller's
		t.result.Accesses = append(t.result.Accesses, Access{t.Sites[t.site].Instr, address, size, stores, t.epoch, t.isCallersStack(address)})
	}
}

// atStart returns what a physical register holds until something writes it.
func (t *thread) atStart(cell lower.Physical) micro.Cell {
	name, c := t.Target.RegName(cell.Root), micro.Emptied(0, 0)
	if value, ok := t.Facts.Initial[name]; ok {
		c = micro.Cell{Bits: value >> cell.Offset}
	} else if name == t.Facts.Stack.Thread {
		c = micro.Cell{Bits: t.ThreadPointer()}
	} else if t.options.Seeded {
		c = t.suppliedRegister(cell, t.tailCall)
	} else if t.Described == nil {
		c = micro.Cell{Bits: t.token(int(cell.Slot)), Undefined: micro.Ones(64)}
	}
	return c.Cut(t.Bits(cell.Slot))
}

// suppliedRegister returns a cell after that many unknown calls.
func (t *thread) suppliedRegister(cell lower.Physical, call uint64) micro.Cell {
	return micro.Cell{Bits: t.supplied(registerInput, call, hashOf(t.Target.RegName(cell.Root)), uint64(cell.Offset))}.Cut(t.Bits(cell.Slot))
}

// supplyArguments applies the call's inputs, but for virtual registers.
func (t *thread) supplyArguments(f *function) {
	for _, s := range t.call.Memory {
		for i := 0; s.After == 0 && i < len(s.Bytes); i++ {
			if address := s.Address + uint64(i); !t.memory.IsInput(address) {
				t.put(address, 1, micro.Cell{Bits: uint64(s.Bytes[i])})
			}
		}
	}
	t.setRegisters()
	if t.SP != 0 && t.cells[t.SP].Bits != t.memory.Live() {
		t.stop(Refused, "the stack pointer cannot be set")
	} else if t.options.Alone {
		if declared := t.declared(f.Source, f.Source.Name); declared != nil {
			t.keepPromises(declared.Arguments...)
			if declared.CountReg != mir.NoReg {
				t.register(declared.CountReg).Write(t.cells, t.Slots, []micro.Cell{{Bits: abi.MaxCount}})
			}
		}
	}
}

// setRegisters applies the settings of physical registers that are due after the calls so far.
func (t *thread) setRegisters() {
	for _, s := range t.call.Registers {
		if name, isPhysical := strings.CutPrefix(s.Register, "$"); isPhysical && s.After == t.epoch {
			place := t.Flag(name)
			if r, ok := t.Target.Reg(name); place == nil && ok && r != mir.NoReg {
				place = t.register(r)
			}
			t.set(s, place)
		}
	}
}

func (t *thread) set(s Setting, place micro.Value) {
	if place == nil {
		t.stop(Refused, "there is no register %s to set", s.Register)
	} else if bits := place.Bits(); s.Value.BitLen() > bits || s.Value.Sign() < 0 && new(big.Int).Not(s.Value).BitLen() == bits {
		t.stop(Refused, "%#x does not fit %s, which has %d bits", s.Value, s.Register, bits)
	}
	place.Write(t.cells, t.Slots, micro.Limbs(s.Value, place.Bits()))
}

// supplyLocals gives values to the virtual registers that nothing defines.
func (t *thread) supplyLocals(f *function) {
	for _, r := range f.Unwritten {
		if place := f.VRegs[r.Index()]; place != nil && t.options.Seeded {
			limbs := make([]micro.Cell, (place.Bits()+63)/64)
			for i := range limbs {
				limbs[i].Bits = t.supplied(registerInput, hashOf(f.Source.RegName(r)), uint64(i))
			}
			place.Write(t.cells, t.Slots, limbs)
		}
	}
	for i := 0; len(t.frames) == 1 && f.Source == t.outermost && i < len(t.call.Registers); i++ {
		if s := t.call.Registers[i]; !strings.HasPrefix(s.Register, "$") {
			var place micro.Value
			for k, cells := range f.VRegs {
				if f.Source.RegName(targets.VirtualReg(k)) == s.Register {
					place = cells
				}
			}
			if place != nil || !t.options.Alone { // the other side of a pass may have it
				t.set(s, place)
			}
		}
	}
	if t.call.Recording && len(t.frames) == 1 {
		t.recordArguments(f)
	}
}

// declared places the arguments of the IR function called name. It returns nil if it cannot.
func (t *thread) declared(caller *mir.Function, name string) *abi.Call {
	key := routineKey{name, caller.Target}
	call, ok := t.declarations[key]
	if !ok {
		if call = lower.Declared(caller, name); t.declarations == nil {
			t.declarations = map[routineKey]*abi.Call{}
		}
		t.declarations[key] = call
	}
	return call
}

// keepPromises extends supplied values as zeroext and signext say they are.
func (t *thread) keepPromises(values ...abi.Value) {
	for _, v := range values {
		for _, p := range v.Pieces {
			if p.Extension != abi.Any && v.Pointer == nil {
				p.Size, p.Start = p.Extended, 0
				t.putPiece(p, t.stackPointer(), t.getPieces(abi.Value{Pieces: []abi.Piece{p}}, t.stackPointer()))
			}
		}
	}
}
