package libc

import "fmt"

func (l *Library) controlRoutine(name string) *Routine {
	h, ptr := l.host, l.ptr
	switch name {
	case "exit":
		return declare(void, l.int).does(Outside, func(a words) { l.Finish(); h.Exit(int(l.int.signed(a[0]))) })
	case "_exit", "_Exit":
		return declare(void, l.int).does(Outside, func(a words) { h.Exit(int(l.int.signed(a[0]))) })
	case "abort":
		return declare(void).does(Outside, func(words) { h.Abort() })
	case "atexit":
		return declare(l.int, ptr).does(Outside, func(a words) {
			l.atExit = append(l.atExit, func() { h.Call(a[0], declare(void).Signature) })
		})
	case "__cxa_atexit", "__cxa_thread_atexit":
		return declare(l.int, ptr, ptr).does(Outside, func(a words) {
			l.atExit = append(l.atExit, func() { h.Call(a[0], declare(void, ptr).Signature, Value{Low: a[1]}) })
		})
	case "setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp":
		return declare(l.int, ptr).does(Outside, func(a words) { h.SetJump(a[0]) })
	case "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk":
		return declare(void, ptr, l.int).does(Outside, func(a words) { h.LongJump(a[0], Value{Low: max(a[1], 1)}) })
	case "__assert_fail":
		return declare(void, ptr, ptr, l.int, ptr).does(Outside, func(a words) { l.failAssertion(a[0], a[1], a[2], a[3]) })
	case "__assert_rtn":
		return declare(void, ptr, ptr, l.int, ptr).does(Outside, func(a words) { l.failAssertion(a[3], a[1], a[2], a[0]) })
	case "__assert_func":
		return declare(void, ptr, l.int, ptr, ptr).does(Outside, func(a words) { l.failAssertion(a[3], a[0], a[1], a[2]) })
	case "__stack_chk_fail":
		return declare(void).does(Outside, func(words) { l.die("*** stack smashing detected ***: terminated") })
	case "__cxa_pure_virtual":
		return declare(void).does(Outside, func(words) { l.die("pure virtual method called") })
	case "__cxa_guard_acquire":
		return declare(l.int, ptr).as(Touches, func(a words) uint64 { return truth(l.byteAt(a[0]) == 0) })
	case "__cxa_guard_release":
		return declare(void, ptr).does(Touches, func(a words) { h.Store(a[0], 1, 1) })
	case "__errno_location", "__errno", "__error":
		return declare(ptr).as(Outside, func(words) uint64 { return l.errno() })
	case "getenv":
		return declare(ptr, ptr).does(Computes, func(words) {})
	case "__tls_get_addr": // there is one thread, so a variable's address serves as its descriptor
		return declare(ptr, ptr).as(Computes, func(a words) uint64 { return a[0] })
	}
	return nil
}

// Finish runs what was given to atexit, the last first.
func (l *Library) Finish() {
	for len(l.atExit) > 0 {
		last := l.atExit[len(l.atExit)-1]
		l.atExit = l.atExit[:len(l.atExit)-1]
		last()
	}
}

func (l *Library) die(message string) {
	fmt.Fprintln(l.stderr, message)
	l.host.Abort()
}

func (l *Library) failAssertion(condition, file, line, function uint64) {
	where := fmt.Sprintf("%s:%d", l.text(file, unlimited), line)
	if function != 0 {
		where += ": " + string(l.text(function, unlimited))
	}
	l.die(fmt.Sprintf("%s: Assertion `%s' failed.", where, l.text(condition, unlimited)))
}
