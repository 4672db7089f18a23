package interp

// The thread is the C library's host.

import (
	"fmt"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/arith"
	"github.com/mirrun/mirrun/internal/exec/libc"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

type library struct {
	libc         *libc.Library // nil until a routine is called
	conventions  map[*targets.Target]*abi.Convention
	routines     map[routineKey]*routine
	declarations map[routineKey]*abi.Call

	routine  string // being run, or ""
	current  routineCall
	floor    int // how many frames lie below the innermost call back from a routine
	contexts map[uint64]*context
	jumping  *context
}

type routineKey struct {
	name   string
	target *targets.Target
}

type routine struct {
	*libc.Routine
	placed *abi.Call
}

type routineCall struct {
	placed abi.Call // with the unnamed arguments so far
	back   *micro.CallSite
	sp     uint64
}

// A context is what setjmp remembers.
type context struct {
	routineCall
	depth, serial int
	pc            int64
	physical      []micro.Cell
	result        libc.Value
}

// host gives a thread the methods that only the library needs.
type host struct{ *thread }

func (t *thread) resetLibrary() {
	t.routine, t.floor, t.contexts, t.jumping = "", 0, nil, nil
	if t.libc != nil {
		t.libc.Reset()
	}
}

func (t *thread) runAtExit() {
	if t.libc != nil && t.call.Manner == AsProgram {
		t.resetRegisters()
		t.libc.Finish()
	}
}

func (t *thread) conventionOf(f *mir.Function) *abi.Convention {
	if t.conventions[f.Target] == nil {
		c, err := abi.For(t.module, f.Target)
		if err != nil {
			t.stop(Refused, "%v", err)
		} else if t.conventions == nil {
			t.conventions = map[*targets.Target]*abi.Convention{}
		}
		t.conventions[f.Target] = c
	}
	return t.conventions[f.Target]
}

// routineNamed returns nil if the library has none, or the caller's convention is not known.
func (t *thread) routineNamed(name string, caller *mir.Function) *routine {
	key := routineKey{name, caller.Target}
	r, ok := t.routines[key]
	if ok || name == "" {
		return r
	} else if t.routines == nil {
		t.routines = map[routineKey]*routine{}
	}
	if _, err := abi.For(t.module, caller.Target); err == nil || !t.options.Seeded {
		if t.libc == nil {
			t.libc = libc.New(host{t}, t.conventionOf(caller), t.options.Stdout, t.options.Stderr)
		}
		if found := t.libc.Routine(name); found != nil && agreeOnFloats(found.Signature, lower.Declaration(t.module, name)) {
			r = &routine{found, t.assign(caller, found.Signature, len(found.Signature.Params))}
		} else if found != nil && !t.options.Seeded {
			t.stop(Refused, "%s calls '%s', which is declared with other types than the library's", t.doer(), name)
		}
	}
	t.routines[key] = r
	return r
}

// agreeOnFloats reports whether a declaration, if there is one, passes floats as wide as the routine takes.
// A double or long double is not the same for every compiler.
func agreeOnFloats(s abi.Signature, declaration *irindex.Function) bool {
	if declaration == nil {
		return true
	}
	declared, _ := abi.SignatureOf(declaration)
	theirs, ours := slices.Concat([]abi.Param{declared.Result}, declared.Params), slices.Concat([]abi.Param{s.Result}, s.Params)
	for i := range min(len(theirs), len(ours)) {
		a, b := theirs[i].Type, ours[i].Type
		if a != nil && b != nil && a.Kind == irconst.FloatType && b.Kind == irconst.FloatType && a.PrimitiveBits() != b.PrimitiveBits() {
			return false
		}
	}
	return true
}

// callRoutine reports whether the library stands in for the function. With a seed, one
// that reaches outside does so only for a whole program.
func (t *thread) callRoutine(name string, call, back *micro.CallSite) bool {
	r := t.routineNamed(name, t.Sites[call.Site].Function)
	if r == nil || t.options.Seeded && (r.Reach == libc.Outside && t.call.Manner != AsProgram || !listsArguments(call, r.placed, t.Target)) {
		return false
	}
	outer, outerCall := t.routine, t.current
	t.routine, t.current = name, routineCall{*r.placed, back, t.stackPointer()}
	arguments := make([]libc.Value, len(r.placed.Arguments))
	var special, shifted micro.Cell
	for i, v := range r.placed.Arguments {
		limbs := t.argument(v)
		for _, limb := range limbs {
			if special.Marks |= limb.Marks; r.Reach != libc.Computes {
				t.need(limb, "an argument of "+name)
			} else if r.Shifts && i == 0 && limb.Marks&micro.Poisoned == 0 {
				shifted = limb
			} else if limb.Undefined != 0 {
				special.Undefined, special.Origin = micro.Ones(64), limb.Origin
			}
		}
		arguments[i] = valueOf(limbs)
	}
	if shifted.Undefined != 0 && special.Undefined == 0 { // as when a byte is loaded with the word around it
		special.Undefined, special.Origin = r.Run([]libc.Value{{Low: shifted.Undefined}, arguments[1]}).Low, shifted.Origin
	}
	t.giveResult(r.placed, t.resultAddress(r.placed), r.Run(arguments), special)
	t.routine, t.current = outer, outerCall
	return true
}

// listsArguments reports whether a call passes the registers that the routine of its name takes.
func listsArguments(call *micro.CallSite, placed *abi.Call, t *targets.Target) bool {
	return !slices.ContainsFunc(placed.Arguments, func(v abi.Value) bool {
		return slices.ContainsFunc(v.Pieces, func(p abi.Piece) bool {
			return p.Reg != mir.NoReg && !slices.ContainsFunc(call.Arguments, func(r micro.Named) bool { return r.Reg.IsPhysical() && t.Overlap(r.Reg, p.Reg) })
		})
	})
}

func valueOf(limbs []micro.Cell) libc.Value {
	return libc.Value{Low: micro.BitsOf(limbs, 0, 64).Bits, High: micro.BitsOf(limbs, 64, 64).Bits}
}

func (t *thread) argument(v abi.Value) []micro.Cell {
	base := t.current.sp
	if v.Pointer != nil {
		base = t.need(t.argument(abi.Value{Pieces: []abi.Piece{*v.Pointer}})[0], "an address")
	}
	limbs := t.getPieces(v, base)
	if limbs[0].Marks&micro.Empty != 0 {
		t.failToRead(t.outermost.RegName(v.Pieces[0].Reg), limbs[0])
	}
	return limbs
}

func (t *thread) resultAddress(placed *abi.Call) uint64 {
	if placed.Result.Pointer == nil {
		return 0
	}
	return t.need(t.argument(abi.Value{Pieces: []abi.Piece{*placed.Result.Pointer}})[0], "an address")
}

// giveResult leaves a value that is special as like is.
func (t *thread) giveResult(placed *abi.Call, address uint64, v libc.Value, like micro.Cell) {
	limbs := marked(micro.Big([]micro.Cell{{Bits: v.Low}, {Bits: v.High}}), 128, like)
	if fields := placed.Result.Fields; len(fields) > 0 && fields[0].Type.Kind == irconst.FloatType && isNaN(limbs, fields[0].Bits) {
		limbs[0].Marks, limbs[1].Marks = limbs[0].Marks|micro.Chosen, limbs[1].Marks|micro.Chosen
	}
	for _, p := range placed.Result.Pieces {
		for _, earlier := range placed.Result.Fields[:p.Field] {
			p.Start += earlier.Bits
		}
		if late := t.renamed(p.Reg); late != mir.NoReg && !micro.Holding(t.current.back.Results, t.register(p.Reg)[0].Slot) {
			p.Reg = late
		}
		t.putPiece(p, address, limbs)
	}
}

func isNaN(limbs []micro.Cell, bits int) bool {
	return arith.IsFloat(bits) && arith.Number{Bits: bits, Value: micro.Big(micro.BigNumber(micro.Big(limbs), bits).Read(nil))}.Float() == nil
}

// Load reads up to 8 defined bytes.
func (t *thread) Load(address uint64, size int) uint64 {
	return t.need(t.get(address, uint64(size)), "what "+t.doer()+" does")
}

// Store writes them.
func (t *thread) Store(address uint64, size int, value uint64) {
	t.put(address, uint64(size), micro.Cell{Bits: value})
}

func (h host) Fill(to uint64, b byte, size uint64) { h.fill(to, micro.Cell{Bits: uint64(b)}, size) }

func (h host) Allocate(size, align uint64) uint64 { return h.memory.Allocate(size, align) }

func (h host) SizeOf(address uint64) uint64 {
	size, ok := h.memory.SizeOf(address)
	if !ok {
		h.fail("%s is given %#x, which is no live allocation", h.doer(), address)
	}
	return size
}

func (h host) Free(address uint64) uint64 {
	size := h.SizeOf(address)
	h.memory.Free(address)
	return size
}

func (h host) NextArgument(typ *irconst.Type) libc.Value {
	v, err := h.current.placed.Append(abi.Param{Type: typ})
	if err != nil {
		h.stop(Refused, "%v", err)
	}
	limbs := h.argument(v)
	for _, limb := range limbs {
		h.need(limb, "an argument of "+h.routine)
	}
	return valueOf(limbs)
}

func (h host) Call(address uint64, s abi.Signature, arguments ...libc.Value) libc.Value {
	name := h.PlaceAt(address).Name
	f := h.Body(name)
	if f == nil && h.libc.Routine(name) != nil {
		return h.libc.Routine(name).Run(arguments)
	} else if f == nil {
		h.fail("%s calls %#x, which is no function", h.doer(), address)
	}
	values := make([][]micro.Cell, len(arguments))
	for i, a := range arguments {
		values[i] = []micro.Cell{{Bits: a.Low}, {Bits: a.High}}
	}
	site, routine, floor := h.site, h.routine, h.floor
	h.routine, h.floor = "", len(h.frames)
	_, result := h.callWith(f, s, len(s.Params), values, func() {})
	h.site, h.routine, h.floor = site, routine, floor
	for _, limb := range result {
		h.need(limb, "what "+routine+" does")
	}
	return valueOf(result)
}

func (h host) SetJump(buffer uint64) {
	if len(h.frames) == 0 {
		return
	} else if h.contexts == nil {
		h.contexts = map[uint64]*context{}
	}
	fr := &h.frames[len(h.frames)-1]
	h.contexts[buffer] = &context{routineCall: h.current, depth: len(h.frames), serial: fr.serial, pc: fr.pc, physical: h.snapshot()}
}

func (h host) LongJump(buffer uint64, result libc.Value) {
	c := h.contexts[buffer]
	if c == nil || c.depth > len(h.frames) || h.frames[c.depth-1].serial != c.serial {
		h.fail("%s is given a buffer that no setjmp of a running function has filled", h.doer())
	} else if c.depth <= h.floor {
		h.stop(Refused, "%s out of a call from a library routine is not handled", h.doer())
	}
	c.result, h.jumping = result, c
}

func (t *thread) finishJump() {
	c := t.jumping
	for t.jumping = nil; len(t.frames) > c.depth; {
		t.drop()
	}
	for i, cell := range c.physical {
		t.cells[t.Physical[i].Slot] = cell
	}
	t.frames[c.depth-1].pc = c.pc
	t.setStack(c.sp, 0)
	t.giveResult(&c.placed, 0, c.result, micro.Cell{})
	t.lose(c.back)
}

// snapshot returns the physical cells, in the order of t.Physical.
func (t *thread) snapshot() []micro.Cell {
	cells := make([]micro.Cell, len(t.Physical))
	for i, cell := range t.Physical {
		cells[i] = t.cells[cell.Slot]
	}
	return cells
}

func (h host) Exit(status int) {
	h.result.Status = status
	h.stop(Exited, "the program exits with status %d", status)
}

func (h host) Abort() { h.stop(Aborted, "the program aborts") }

func (h host) Fail(format string, args ...any) {
	h.fail("%s %s", h.doer(), fmt.Sprintf(format, args...))
}
