package targetdata

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A row reads the fields of one line from left to right. It keeps the first
// fault and goes on with zero values, so that the code that decodes a row also
// checks it.
type row struct {
	dump *Dump
	rest string
	err  error
}

// maxList bounds what a damaged run such as "0..999999999" can cost.
const maxList = 1 << 18

func (r *row) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *row) require(ok bool, rule string) {
	if !ok {
		r.fail("%s", rule)
	}
}

// word returns the next field as it is written.
func (r *row) word() string {
	word, rest, _ := strings.Cut(r.rest, " ")
	r.rest = rest
	r.require(word != "", "a field is missing")
	return word
}

// field returns the next field: "-" is empty, and "@7" is the text on row "@7".
func (r *row) field() string {
	word := r.word()
	if word == "-" {
		return ""
	}
	if !strings.HasPrefix(word, "@") {
		return word
	}
	shared, ok := r.dump.find(word)
	if !ok {
		r.fail("there is no row %q", word)
	}
	return shared.rest
}

// enter goes on inside the last field, which is a shared group of fields.
func (r *row) enter() {
	group := r.field()
	r.end()
	r.rest = group
}

func (r *row) end() { r.require(r.rest == "", "this row has too many fields") }

func (r *row) integer(text string) int {
	if n, ok := shortNumber(text); ok {
		return n
	}
	n, err := strconv.ParseInt(text, 10, 33)
	if err != nil {
		r.fail("%q is not a number", text)
		return 0
	}
	return int(n)
}

// shortNumber reads up to nine digits. Nearly every number of a dump is such, and needs
// none of strconv's care.
func shortNumber(text string) (n int, ok bool) {
	for _, c := range []byte(text) {
		if c-'0' >= 10 {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return n, 0 < len(text) && len(text) <= 9
}

func (r *row) number() int {
	n := r.integer(r.field())
	r.require(n >= 0, "this number cannot be negative")
	return max(n, 0)
}

func (r *row) bits() uint64 {
	n, err := strconv.ParseUint(r.field(), 16, 64)
	r.require(err == nil, "flags must be at most 16 hexadecimal digits")
	return n
}

// items yields the parts between commas, and none for an empty text.
func items(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for item, rest := "", text; rest != ""; {
			if item, rest, _ = strings.Cut(rest, ","); !yield(item) {
				return
			}
		}
	}
}

// list reads numbers and runs: "1..3,7".
func (r *row) list() []int {
	text := r.field()
	if text == "" {
		return nil
	}
	list := make([]int, 0, strings.Count(text, ",")+1)
	for item := range strings.SplitSeq(text, ",") {
		first, last := r.run(item, maxList-len(list))
		if r.err != nil {
			return nil
		}
		list = slices.Grow(list, last-first+1)
		for n := first; n <= last; n++ {
			list = append(list, n)
		}
	}
	return list
}

// run reads "1..3" or "7", whose ends may be at most room apart.
func (r *row) run(item string, room int) (first, last int) {
	if n, ok := shortNumber(item); ok && room >= 0 {
		return n, n
	}
	from, to, isRun := strings.Cut(item, "..")
	first = r.integer(from)
	if last = first; isRun {
		last = r.integer(to)
	}
	if last < first || last-first > room {
		r.fail("the run %q is backwards or too long", item)
	}
	return first, last
}

// groups reads a list of records that have size numbers each.
func (r *row) groups(size int) iter.Seq[[]int] { return slices.Chunk(r.listOfGroups(size), size) }

func (r *row) listOfGroups(size int) []int {
	list := r.list()
	if len(list)%size != 0 {
		r.fail("a list of %d numbers should have groups of %d", len(list), size)
		return nil
	}
	return list
}

func (r *row) ids(t Table) []int { return r.relative(t, 0) }

// relative reads IDs that are written as distances from base.
func (r *row) relative(t Table, base int) []int {
	ids := r.list()
	for i := range ids {
		ids[i] += base
	}
	r.within(t, ids...)
	return ids
}

func (r *row) within(t Table, ids ...int) {
	for _, id := range ids {
		if id < 0 || id >= r.dump.Count(t) {
			r.fail("there is no %s %d", tableNames[t], id)
		}
	}
}

// optional is like within, but lets -1 stand for none.
func (r *row) optional(t Table, ids ...int) {
	for _, id := range ids {
		if id != -1 {
			r.within(t, id)
		}
	}
}
