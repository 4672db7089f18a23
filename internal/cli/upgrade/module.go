package upgrade

// The IR module. LLVM upgrades most of it on reading; this is about the rest.

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irlex"
	"github.com/mirrun/mirrun/internal/text/miryaml"
)

// An irBlock is a block of an IR function. The names have no sigil and no quotes.
type irBlock struct{ function, name string }

func bare(name string) string { return strings.Trim(strings.TrimLeft(name, "@%"), `"`) }

func (u *upgrader) module(span miryaml.Span) {
	for l := irlex.At(u.text[:span.End], span.Start); l.Start < span.End && l.Token() != ""; {
		start := l.Start
		switch word := l.Take(); word {
		case "blockaddress":
			if l.Accept("(") {
				if function := l.Take(); l.Accept(",") {
					u.addressed[irBlock{bare(function), bare(l.Take())}] = true
				}
			}
		case "inrange": // on an index. It only allowed for optimization.
			if !l.Is("(") {
				u.replace(start, l.Start, "")
			}
		case `"target-features"`:
			if l.Accept("=") && len(l.Token()) > len(`""`) && strings.HasSuffix(l.Token(), `"`) {
				features := strings.Split(strings.Trim(l.Token(), `"`), ",")
				if slices.Contains(features, "") {
					features = slices.DeleteFunc(features, func(f string) bool { return f == "" })
					u.replace(l.Start, l.End, `"`+strings.Join(features, ",")+`"`)
				}
			}
		case `"frame-pointer"`:
			if l.Accept("=") && l.Is(`"non-leaf"`) {
				u.nonLeaf = append(u.nonLeaf, l.Start)
			}
		case "x86_mmx":
			u.errorf(start, "LLVM 22 has no type x86_mmx").WithFix("<1 x i64> took its place, but is passed in other registers")
		case "icmp", "fcmp", "select", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "extractvalue", "insertvalue",
			"mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "fneg", "fadd", "fsub", "fmul", "fdiv", "frem":
			if word == "icmp" || word == "fcmp" {
				l.Next() // the predicate
			}
			for l.Accept("nuw") || l.Accept("nsw") || l.Accept("exact") {
			}
			if l.Is("(") {
				u.errorf(start, "LLVM 22 has no constant expression %s", word).WithFix("compute the value with an instruction")
			}
		}
	}
}

// framePointer keeps the old meaning of "frame-pointer"="non-leaf" where the code relies
// on it: a leaf function was free to allocate that register.
func (u *upgrader) framePointer() {
	if len(u.edits) == 0 || len(u.nonLeaf) == 0 || !u.pattern(`renamable \$(fp|w29|[re]?bpl?)\b`).MatchString(u.text) {
		return
	}
	for _, at := range u.nonLeaf {
		u.insert(at+len(`"non-leaf`), "-no-reserve")
	}
	u.warnf(u.nonLeaf[0], "non-leaf became non-leaf-no-reserve, since LLVM 22 would reserve the frame pointer, which this code allocates")
}
