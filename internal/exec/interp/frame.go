package interp

// Each activation has its own copy of the physical registers. A call hands them on, and
// a return hands back those that the call keeps or defines.

import "github.com/mirrun/mirrun/mir"

// maxCells bounds a recursion that takes little of the machine's stack.
const maxCells = 1 << 22

// A frame is an activation of a function.
type frame struct {
	function      *function
	call          *callSite
	base, caller  int // where its cells and its caller's start
	pc            int32
	sp            uint64 // just before the call
	returnAddress uint64
}

// A callSite says what a call does to the registers.
type callSite struct {
	site          siteID
	results, lost []mir.Reg
}

func (t *thread) base() int {
	if len(t.frames) == 0 {
		return 0
	}
	return t.frames[len(t.frames)-1].base
}

func (t *thread) call(address uint64, call *callSite) {
	name := t.placeAt(address).name
	if name == "" {
		t.fail("%s calls %#x, which is no function", t.doer(), address)
	}
	if f := t.functions[name]; f != nil {
		t.enter(f, call)
		return
	}
	t.callRoutine(name, call)
}

func (t *thread) enter(f *function, call *callSite) {
	if f.ops == nil {
		t.compile(f)
	}
	if len(t.cells)+len(f.cells) > maxCells && len(t.frames) > 0 {
		t.fail("stack overflow, %d calls deep", len(t.frames))
	}
	fr := frame{function: f, call: call, base: len(t.cells), caller: t.base(), sp: t.live, returnAddress: t.token(t.registers + len(t.frames))}
	t.cells = append(t.cells, f.cells...)
	cells := t.cells[fr.base:]
	copy(cells, t.cells[fr.caller:][:t.registers])
	for _, r := range t.scratch {
		cells[r] = emptied(0)
	}
	for _, r := range t.saved {
		if cells[r] = emptied(0); f.lowered {
			cells[r] = t.toSave(&fr, r)
		}
	}
	if t.link != mir.NoReg {
		cells[t.link] = cell{bits: fr.returnAddress}
	} else {
		t.moveStack(t.live - t.wordBytes())
		t.store(t.live, t.wordBytes(), 1, cell{bits: fr.returnAddress})
	}
	if !f.lowered {
		t.moveStack((t.live - f.frameSize) &^ (f.frameAlign - 1))
	}
	cells[t.sp] = cell{bits: t.live}
	for _, a := range f.addresses {
		base := t.live
		if a.fromCaller {
			base = fr.sp
		}
		cells[a.slot] = cell{bits: (base + a.offset) & ones(t.word)}
	}
	t.frames = append(t.frames, fr)
}

// token returns a word that a program is unlikely to come by on its own.
func (t *thread) token(n int) uint64 { return (0xc0dec0d1 + 2*uint64(n)) & ones(t.word) }

// toSave returns what a callee must leave in r. It may save even what the caller never wrote.
func (t *thread) toSave(fr *frame, r mir.Reg) cell {
	if c := t.cells[fr.caller+int(r)]; !c.empty {
		return c
	}
	return cell{bits: t.token(int(r)), undefined: ones(t.word)}
}

func (t *thread) leave() {
	fr := &t.frames[len(t.frames)-1]
	cells, caller := t.cells[fr.base:], t.cells[fr.caller:]
	if fr.function.lowered {
		t.checkRestored(fr, cells)
	}
	if t.link == mir.NoReg {
		t.checkReturnAddress(fr, t.load(fr.sp-t.wordBytes(), t.wordBytes(), 1))
	}
	t.moveStack(fr.sp)
	for _, r := range fr.call.results {
		caller[r] = cells[r]
	}
	for _, r := range fr.call.lost {
		caller[r] = emptied(fr.call.site)
	}
	t.cells, t.frames = t.cells[:fr.base], t.frames[:len(t.frames)-1]
}

func (t *thread) checkRestored(fr *frame, cells []cell) {
	f, want := fr.function, fr.sp-t.wordBytes()*truth(t.link == mir.NoReg)
	if t.live != want {
		t.fail("'%s' returns with the stack pointer not restored: it is off by %d", f.Name, int64(t.live-want))
	}
	for _, r := range t.saved {
		if was := t.toSave(fr, r); cells[r].bits != was.bits || cells[r].undefined != was.undefined {
			t.fail("'%s' returns with the callee-saved register %s not restored", f.Name, f.RegName(r))
		}
	}
	if t.link != mir.NoReg {
		t.checkReturnAddress(fr, cells[t.link])
	}
}

func (t *thread) checkReturnAddress(fr *frame, c cell) {
	if c.empty && c.origin != 0 {
		t.fail("'%s' returns with its return address not restored: it was clobbered by %s", fr.function.Name, t.describe(c.origin))
	} else if c.bits != fr.returnAddress || c.undefined != 0 {
		t.fail("'%s' returns with its return address not restored", fr.function.Name)
	}
}
