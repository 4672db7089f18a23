package irindex

import (
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
)

// This file finds the arguments, blocks and instructions of a function.
//
// Unnamed ones share one run of numbers, whether or not the text shows them:
//
//	define i32 @f(i32) {     ; the argument is %0, the entry block %1
//	  call i32 @g()          ; %2
//	  call void @h()         ; no value, no number
//	  ret i32 %2
//	  unreachable            ; starts block %3
//	}
//
// The text may skip numbers, but MIR counts without gaps, and so do we. Line
// ends mean nothing, so an instruction is known by its opcode.

// SlotKind tells what an unnamed %n is.
type SlotKind uint8

// The kinds of slot.
const (
	NoSlot    SlotKind = iota
	ValueSlot          // an argument or instruction
	BlockSlot
)

type localKind uint8

const (
	noLocal localKind = iota
	valueLocal
	blockLocal
)

type locals struct {
	named map[string]localKind
	slots []SlotKind
}

// HasBlock reports whether f has a block with the given decoded name.
func (f *Function) HasBlock(name string) bool { return f.named(name) == blockLocal }

// HasValue reports whether an argument, block or instruction of f has the name.
func (f *Function) HasValue(name string) bool { return f.named(name) != noLocal }

func (f *Function) named(name string) localKind {
	if !f.hasText() {
		return noLocal
	} else if kind := f.skimmed.get(f, (*locals).skim).named[name]; kind != noLocal {
		return kind
	}
	return f.all.get(f, (*locals).read).named[name]
}

// Slot tells what the unnamed %n of f is.
func (f *Function) Slot(n int) SlotKind {
	if !f.hasText() || n < 0 {
		return NoSlot
	} else if slots := f.skimmed.get(f, (*locals).skim).slots; n < len(slots) {
		return slots[n]
	} else if slots := f.all.get(f, (*locals).read).slots; n < len(slots) {
		return slots[n]
	}
	return NoSlot
}

func (f *Function) hasText() bool { return f != nil && f.Global != nil && f.Global.module != nil }

// lazyLocals are found when they are first asked for.
type lazyLocals struct {
	once sync.Once
	locals
}

func (s *lazyLocals) get(f *Function, enter func(s *locals, body string)) *locals {
	s.once.Do(func() {
		s.named = map[string]localKind{}
		for _, p := range f.Params() {
			s.add(p.Name, valueLocal)
		}
		enter(&s.locals, f.Global.module.Text[f.headerEnd:f.Global.End])
	})
	return &s.locals
}

// read enters all the locals of body.
func (s *locals) read(body string) { (&bodyReader{lexer: lex(body), locals: s}).body() }

func (s *locals) add(name string, kind localKind) {
	switch {
	case name != "":
		s.named[name] = kind
	case kind == blockLocal:
		s.slots = append(s.slots, BlockSlot)
	default:
		s.slots = append(s.slots, ValueSlot)
	}
}

// localNameOf decodes the spelling of a local; a number is no name.
func localNameOf(spelling string) string {
	if _, isNumber := irlex.Decimal(spelling); isNumber {
		return ""
	}
	return irlex.Unquote(spelling)
}

type bodyReader struct {
	lexer
	*locals
	inBlock bool
	result  string // the name before the "=" of the coming instruction
}

func (r *bodyReader) body() {
	for r.Accept("{"); r.Kind != irlex.EndOfText; {
		switch token := r.Token(); r.Kind {
		case irlex.Label:
			r.add(localNameOf(token[:len(token)-1]), blockLocal)
			r.inBlock = true
			r.Next()
		case irlex.LocalName:
			if r.Next(); r.Accept("=") {
				r.result = localNameOf(token[1:])
			}
		case irlex.Word:
			r.Next()
			if class, isOpcode := classify(token); isOpcode {
				r.instruction(token, class)
			}
		default:
			r.Skip()
		}
	}
}

// instruction enters the instruction whose opcode has just been read.
func (r *bodyReader) instruction(opcode string, class opcodeClass) {
	if r.skipOperatorFlags(); r.Is("(") {
		return // a constant expression
	}
	if !r.inBlock {
		r.add("", blockLocal)
	}
	r.inBlock = class&terminates == 0
	if class&yields != 0 || class&calls != 0 && !r.returnsVoid() {
		r.add(r.result, valueLocal)
	}
	r.result = ""
	if opcode == "atomicrmw" {
		r.Accept("volatile")
		r.Next() // the operation, which looks like an opcode
	}
}

// returnsVoid steps over the type of a call and reports whether it has no result.
func (r *bodyReader) returnsVoid() bool {
	for r.Kind != irlex.EndOfText && !r.AtType() {
		r.Skip()
	}
	if !r.Accept("void") {
		return false
	}
	r.Parenthesized()
	// "void ()*" is an old spelling of a pointer.
	return !r.Is("*") && !r.Is("addrspace")
}

type opcodeClass uint8

const (
	yields opcodeClass = 1 << iota
	calls              // yields unless its type is void
	terminates
)

func classify(keyword string) (class opcodeClass, isOpcode bool) {
	switch keyword {
	case "store", "fence":
		return 0, true
	case "ret", "br", "switch", "indirectbr", "resume", "unreachable", "cleanupret", "catchret":
		return terminates, true
	case "call":
		return calls, true
	case "invoke", "callbr":
		return calls | terminates, true
	case "catchswitch":
		return yields | terminates, true
	case "fneg", "add", "fadd", "sub", "fsub", "mul", "fmul", "udiv", "sdiv", "fdiv", "urem", "srem", "frem",
		"shl", "lshr", "ashr", "and", "or", "xor", "icmp", "fcmp", "phi", "select", "freeze", "va_arg",
		"extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue",
		"alloca", "load", "cmpxchg", "atomicrmw", "getelementptr", "landingpad", "catchpad", "cleanuppad",
		"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
		"ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast":
		return yields, true
	}
	return 0, false
}
