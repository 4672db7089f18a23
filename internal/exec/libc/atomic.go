package libc

// There is one thread, so the atomic routines ignore the memory order, and do not
// declare the parameters that give it.

import (
	"bytes"
	"math/big"
	"strings"
)

func (l *Library) atomicHelper(name string) *Routine {
	if rest, ok := strings.CutPrefix(name, "__aarch64_"); ok {
		return l.outlineAtomic(rest)
	} else if r := l.unsizedAtomic(name); r != nil {
		return r
	}
	operation, t := cutSize(name)
	if t == void {
		return nil
	}
	switch operation {
	case "__atomic_load_":
		return declare(t, l.ptr).wide(Outside, func(a []Value) Value { return l.loadWide(a[0].Low, t) })
	case "__atomic_store_":
		return declare(void, l.ptr, t).wide(Outside, func(a []Value) Value { l.storeWide(a[0].Low, t, a[1]); return Value{} })
	case "__sync_lock_release_":
		return declare(void, l.ptr).does(Outside, func(a words) { l.storeWide(a[0], t, Value{}) })
	case "__atomic_exchange_", "__sync_lock_test_and_set_":
		return l.update("swap", t, false)
	case "__atomic_compare_exchange_":
		return declare(char, l.ptr, l.ptr, t).wide(Outside, func(a []Value) Value {
			expected := l.loadWide(a[1].Low, t)
			old := l.compareAndSwap(a[0].Low, t, expected, a[2])
			l.storeWide(a[1].Low, t, old)
			return Value{Low: truth(old == expected)}
		})
	case "__sync_val_compare_and_swap_":
		return declare(t, l.ptr, t, t).wide(Outside, func(a []Value) Value { return l.compareAndSwap(a[0].Low, t, a[1], a[2]) })
	case "__sync_bool_compare_and_swap_":
		return declare(char, l.ptr, t, t).wide(Outside, func(a []Value) Value {
			return Value{Low: truth(l.compareAndSwap(a[0].Low, t, a[1], a[2]) == a[1])}
		})
	}
	for _, form := range [][2]string{{"__atomic_fetch_", "_"}, {"__sync_fetch_and_", "_"}, {"__atomic_", "_fetch_"}, {"__sync_", "_and_fetch_"}} {
		if op, ok := between(operation, form[0], form[1]); ok {
			return l.update(op, t, form[1] != "_")
		}
	}
	return nil
}

// cutSize takes a number of bytes off the end of a name. It returns void if there is none.
func cutSize(name string) (rest string, t scalar) {
	rest = strings.TrimRight(name, "0123456789")
	return rest, map[string]scalar{"1": char, "2": integer(16), "4": integer(32), "8": integer(64), "16": integer(128)}[name[len(rest):]]
}

func (l *Library) compareAndSwap(address uint64, t scalar, expected, desired Value) (old Value) {
	if old = l.loadWide(address, t); old == expected {
		l.storeWide(address, t, desired)
	}
	return old
}

// update returns a routine of an address and an operand, or nil if there is no such operation.
func (l *Library) update(operation string, t scalar, returnsNew bool) *Routine {
	choose := func(sign int) func(z, x, y *big.Int) *big.Int {
		return func(_, x, y *big.Int) *big.Int { return []*big.Int{x, y}[truth(y.Cmp(x) == sign)] }
	}
	op := map[string]func(z, x, y *big.Int) *big.Int{
		"add": (*big.Int).Add, "sub": (*big.Int).Sub, "and": (*big.Int).And, "or": (*big.Int).Or, "xor": (*big.Int).Xor,
		"clear": (*big.Int).AndNot, "min": choose(-1), "max": choose(1), "umin": choose(-1), "umax": choose(1),
		"nand": func(z, x, y *big.Int) *big.Int { return z.Not(z.And(x, y)) },
		"swap": func(_, _, y *big.Int) *big.Int { return y },
	}[operation]
	if op == nil {
		return nil
	}
	read := func(v Value) *big.Int {
		if operation[0] == 'u' {
			return t.number(v).Value
		}
		return t.number(v).Signed()
	}
	return declare(t, l.ptr, t).wide(Outside, func(a []Value) Value {
		old := l.loadWide(a[0].Low, t)
		updated := t.value(op(new(big.Int), read(old), read(a[1])))
		if l.storeWide(a[0].Low, t, updated); returnsNew {
			return updated
		}
		return old
	})
}

// outlineAtomic returns the likes of __aarch64_ldadd4_acq, which take the address last.
func (l *Library) outlineAtomic(name string) *Routine {
	name, order, _ := strings.Cut(name, "_")
	operation, t := cutSize(name)
	if t == void || !map[string]bool{"relax": true, "acq": true, "rel": true, "acq_rel": true, "sync": true}[order] {
		return nil
	} else if operation == "cas" {
		return declare(t, t, t, l.ptr).wide(Outside, func(a []Value) Value { return l.compareAndSwap(a[2].Low, t, a[0], a[1]) })
	}
	r := l.update(map[string]string{"swp": "swap", "ldadd": "add", "ldset": "or", "ldclr": "clear", "ldeor": "xor"}[operation], t, false)
	if r == nil {
		return nil
	}
	return declare(t, t, l.ptr).wide(Outside, func(a []Value) Value { return r.Run([]Value{a[1], a[0]}) })
}

// unsizedAtomic returns the routines that take a size, and every value by its address.
func (l *Library) unsizedAtomic(name string) *Routine {
	h, ptr, size := l.host, l.ptr, l.word
	switch name {
	case "__sync_synchronize":
		return declare(void).does(Outside, func(words) {})
	case "__atomic_is_lock_free":
		return declare(char, size).as(Computes, func(a words) uint64 { return truth(a[0] <= uint64(size.bytes()) && a[0]&(a[0]-1) == 0) })
	case "__atomic_load":
		return declare(void, size, ptr, ptr).does(Outside, func(a words) { h.Copy(a[2], a[1], a[0]) })
	case "__atomic_store":
		return declare(void, size, ptr, ptr).does(Outside, func(a words) { h.Copy(a[1], a[2], a[0]) })
	case "__atomic_exchange":
		return declare(void, size, ptr, ptr, ptr).does(Outside, func(a words) {
			old := l.mustAllocate(a[0], 1)
			h.Copy(old, a[1], a[0])
			h.Copy(a[1], a[2], a[0])
			h.Copy(a[3], old, a[0])
			h.Free(old)
		})
	case "__atomic_compare_exchange":
		return declare(char, size, ptr, ptr, ptr).as(Outside, func(a words) uint64 {
			if !bytes.Equal(l.bytes(a[1], a[0]), l.bytes(a[2], a[0])) {
				h.Copy(a[2], a[1], a[0])
				return 0
			}
			h.Copy(a[1], a[3], a[0])
			return 1
		})
	}
	return nil
}
