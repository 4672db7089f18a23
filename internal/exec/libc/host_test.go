package libc_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/exec/libc"
	"github.com/mirrun/mirrun/internal/llvmir/irconst"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

const arena, arenaSize = 0x10000000, 512

// A host has an arena for arguments, and after it a heap. It stops a run by a panic.
type host struct {
	*libc.Library
	memory   []byte
	sizes    map[uint64]uint64
	unnamed  []libc.Value
	function func(address uint64, a []libc.Value) uint64
	output   bytes.Buffer
}

func newHost(t testing.TB) *host {
	target, err := targets.New(targets.Spec{Triple: "x86_64-linux-gnu"})
	require.NoError(t, err)
	c, err := abi.For(&mir.Module{Target: target}, target)
	require.NoError(t, err)
	h := &host{memory: make([]byte, arenaSize), sizes: map[uint64]uint64{}}
	h.Library = libc.New(h, c, &h.output, &h.output)
	return h
}

type stop string

func (h *host) at(address, size uint64) []byte {
	if offset := address - arena; offset > uint64(len(h.memory)) || size > uint64(len(h.memory))-offset {
		h.Fail("bad access")
	}
	return h.memory[address-arena:][:size]
}

func (h *host) Load(address uint64, size int) uint64 {
	var b [8]byte
	copy(b[:], h.at(address, uint64(size)))
	return binary.LittleEndian.Uint64(b[:])
}

func (h *host) Store(address uint64, size int, value uint64) {
	copy(h.at(address, uint64(size)), binary.LittleEndian.AppendUint64(nil, value))
}

func (h *host) Allocate(size, _ uint64) uint64 {
	if size > 1<<20 {
		return 0
	}
	address := arena + uint64(len(h.memory))
	h.memory, h.sizes[address] = append(h.memory, bytes.Repeat([]byte{0xaa}, int(size)+1)...), size
	return address
}

func (h *host) Free(address uint64) uint64 {
	defer delete(h.sizes, address)
	return h.sizes[address]
}

func (h *host) NextArgument(*irconst.Type) (v libc.Value) {
	if len(h.unnamed) == 0 {
		h.Fail("too few arguments")
	}
	v, h.unnamed = h.unnamed[0], h.unnamed[1:]
	return v
}

func (h *host) Call(address uint64, _ abi.Signature, a ...libc.Value) libc.Value {
	return libc.Value{Low: h.function(address, a)}
}

func (h *host) Copy(to, from, size uint64) { copy(h.at(to, size), h.at(from, size)) }
func (h *host) Fill(to uint64, b byte, size uint64) {
	copy(h.at(to, size), bytes.Repeat([]byte{b}, int(size)))
}
func (h *host) SizeOf(address uint64) uint64    { return h.sizes[address] }
func (h *host) SetJump(uint64)                  {}
func (h *host) LongJump(_ uint64, v libc.Value) { h.Fail("jump %d", v.Low) }
func (h *host) Exit(status int)                 { h.Fail("exit %d", status) }
func (h *host) Abort()                          { h.Fail("abort") }
func (h *host) Fail(format string, args ...any) { panic(stop(fmt.Sprintf(format, args...))) }

func (h *host) run(name string, a []libc.Value) libc.Value {
	r := h.Routine(name)
	h.unnamed = a[len(r.Signature.Params):]
	return r.Run(a[:len(r.Signature.Params)])
}

func (h *host) call(name string, words ...uint64) uint64 {
	var a []libc.Value
	for _, w := range words {
		a = append(a, libc.Value{Low: w})
	}
	return h.run(name, a).Low
}

func (h *host) text(s string) uint64 {
	address := h.Allocate(uint64(len(s))+1, 1)
	copy(h.memory[address-arena:], s+"\x00")
	return address
}

func TestHeap(t *testing.T) {
	h := newHost(t)
	grown := h.call("realloc", h.call("calloc", 2, 1), 4)
	assert.Equal(t, []byte{0, 0, 0xaa, 0xaa}, h.at(grown, 4))
	h.call("_ZdlPvm", grown)
	assert.Empty(t, h.sizes)
	assert.Zero(t, h.call("calloc", 1<<32, 1<<32))
	assert.EqualValues(t, 12, h.Load(h.call("__errno_location"), 4))
	h.Reset()
	assert.Zero(t, h.Load(h.call("__errno_location"), 4))
}

func TestSortIsStable(t *testing.T) {
	h := newHost(t)
	h.function = func(_ uint64, a []libc.Value) uint64 { return h.Load(a[0].Low, 1) - h.Load(a[1].Low, 1) }
	pairs := h.text("c1a1b1c2a2d1b2")
	h.call("qsort", pairs, 7, 2, 0)
	assert.Equal(t, "a1a2b1b2c1c2d1", string(h.at(pairs, 14)))
	assert.Equal(t, pairs+12, h.call("bsearch", h.text("d"), pairs, 7, 2, 0))
	assert.Zero(t, h.call("bsearch", h.text("e"), pairs, 7, 2, 0))
}

func TestExitRunsHandlersInReverse(t *testing.T) {
	h := newHost(t)
	h.function = func(address uint64, _ []libc.Value) uint64 { return h.call("putchar", address) }
	h.call("atexit", 'a')
	h.call("__cxa_atexit", 'b', 0)
	assert.PanicsWithValue(t, stop("exit 3"), func() { h.call("exit", 3) })
	assert.Equal(t, "ba", h.output.String())
}

func TestStops(t *testing.T) {
	h := newHost(t)
	for want, run := range map[stop]func(){
		"abort":                                func() { h.call("__strcpy_chk", arena, h.text("four"), 4) },
		"jump 1":                               func() { h.call("longjmp", arena, 0) },
		"divides by zero":                      func() { h.call("__umodsi3", 1, 0) },
		`does not handle the conversion "%ls"`: func() { h.call("printf", h.text("%ls"), 0) },
		"is given a format that ends within a conversion": func() { h.call("printf", h.text("%5")) },

		"is given the stream 0x9, which is neither stdout nor stderr": func() { h.call("fputc", 'x', 9) },
	} {
		assert.PanicsWithValue(t, want, run)
	}
}

func TestAtomics(t *testing.T) {
	for name, want := range map[string][2]uint64{ // the result and memory, from 0xf3 and 6
		"__atomic_fetch_sub_1": {0xf3, 0xed}, "__atomic_nand_fetch_1": {0xfd, 0xfd}, "__atomic_exchange_4": {0xf3, 6},
		"__sync_fetch_and_min_1": {0xf3, 0xf3}, "__sync_fetch_and_umin_1": {0xf3, 6}, "__sync_xor_and_fetch_16": {0xf5, 0xf5},
		"__aarch64_ldclr2_acq_rel": {0xf3, 0xf1}, "__aarch64_swp8_relax": {0xf3, 6},
	} {
		h, a := newHost(t), []uint64{arena, 6}
		if h.Store(arena, 8, 0xf3); name[:5] == "__aar" {
			a = []uint64{6, arena}
		}
		assert.Equal(t, want, [2]uint64{h.call(name, a...), h.Load(arena, 8)}, name)
	}
	h := newHost(t)
	assert.Zero(t, h.call("__aarch64_cas4_acq", 0, 7, arena))
	assert.Zero(t, h.call("__atomic_compare_exchange_4", arena, arena+4, 9))
	assert.EqualValues(t, 7<<32|7, h.Load(arena, 8))
}

func TestBrainFloatsRoundOnce(t *testing.T) {
	h := newHost(t)
	for x, want := range map[float64]uint64{1 + 0x1p-8: 0x3f80, 1 + 0x1p-8 + 0x1p-50: 0x3f81, -0x1.8p-133: 0x8002, 0x1.ffp127: 0x7f80} {
		assert.Equal(t, want, h.call("__truncdfbf2", math.Float64bits(x)), x)
	}
}

func TestNamesThatAreNoRoutines(t *testing.T) {
	h := newHost(t)
	for _, name := range []string{"", "__", "fopen", "__addsi3", "__divsi2", "__extenddfsf2", "__fixsfsf", "__atomic_fetch_div_4", "__aarch64_cas3_acq", "sinff", "__puts_chk"} {
		assert.Nil(t, h.Routine(name), name)
	}
}

func FuzzFormats(f *testing.F) {
	f.Add("%+08.3Lf %#x %[a-c]%n %*s", "1.5e3 0x1p-3 nan(x)")
	f.Fuzz(func(t *testing.T, format, input string) {
		h := newHost(t)
		for _, run := range []func(){
			func() { h.call("snprintf", arena, 9, h.text(format), 5, arena, 7, 1<<63) },
			func() { h.call("sscanf", h.text(input), h.text(format), arena, arena, arena) },
			func() { h.call("strtold", h.text(input), 0) },
		} {
			func() {
				defer func() {
					if r := recover(); r != nil {
						assert.IsType(t, stop(""), r)
					}
				}()
				run()
			}()
		}
	})
}
