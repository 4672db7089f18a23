package targetdata

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/base/textfile"
)

const (
	magic   = "!mirrun-target "
	version = "1"
	trailer = "~end "
)

// Load checks the whole of a dump, so that no later question can meet a fault.
// An error starts with path and the line.
func Load(path string, data []byte) (*Dump, error) {
	if isSealed(data) {
		return Open(string(data)), nil
	}
	text := textfile.Clean(string(data))
	text = strings.TrimRight(text, "\n")
	lines := strings.Split(text, "\n")
	if i, err := checkLayout(lines); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
	}
	d := Open(text + "\n")
	// A bad count makes sound rows look wrong, so the counts go first.
	for _, counts := range []bool{true, false} {
		for i, line := range lines[:len(lines)-1] {
			if i == 0 || strings.HasPrefix(line, "count ") != counts {
				continue
			}
			if err := d.checkLine(line); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
		}
	}
	if err := d.checkComplete(lines); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, len(lines), err)
	}
	return d, nil
}

// checkLayout checks what searching relies on, and returns the index of a bad line.
func checkLayout(lines []string) (int, error) {
	found, ok := strings.CutPrefix(lines[0], magic)
	if !ok {
		return 0, fmt.Errorf("not a target dump: it should start with %q", magic+version)
	}
	if found != version {
		return 0, fmt.Errorf("the dump has format %q, but this mirrun reads format %s; dump the target again", found, version)
	}
	for i := 1; i < len(lines); i++ {
		if lines[i] <= lines[i-1] {
			return i, fmt.Errorf("this line is repeated or out of order")
		}
	}
	if last := len(lines) - 1; !strings.HasPrefix(lines[last], trailer) {
		return last, fmt.Errorf("the dump is cut short: its last line should start with %q", trailer)
	}
	return 0, nil
}

func (d *Dump) checkComplete(lines []string) error {
	if lines[len(lines)-1] != trailer+strconv.Itoa(len(lines)) {
		return fmt.Errorf("lines were lost or added: the dump now has %d", len(lines))
	}
	keys := []string{"machine", "reg 0", "index 0"}
	for _, name := range tableNames {
		keys = append(keys, "count "+name)
	}
	for _, key := range keys {
		if _, ok := d.find(key); !ok {
			return fmt.Errorf("there is no row %q", key)
		}
	}
	return nil
}

func (d *Dump) checkLine(line string) error {
	if line[0] == '#' || line[0] == '@' {
		return nil // a shared field is checked where it is used
	}
	r := &row{dump: d, rest: line}
	switch kind := r.word(); kind {
	case "count":
		r.checkCount()
	case "machine":
		r.machine()
	case "rule":
		r.checkRule()
	case "supers":
		r.within(Classes, r.number())
		r.within(SubIndices, r.number())
		r.ids(Classes)
	case "values":
		r.word()
		r.namedValues()
	case "direct-mask":
		r.bits()
	case "fold", "unfold":
		r.within(Opcodes, r.number())
		r.memoryForms()
	case "commute":
		r.within(Opcodes, r.number())
		pair := r.list()
		r.require(len(pair) == 2 && pair[0] >= 0 && pair[0] < pair[1], "two operands are needed, in order")
	default:
		r.checkEntry(kind)
	}
	r.end()
	return r.err
}

func (r *row) table(name string) Table {
	t := slices.Index(tableNames[:], name)
	if t < 0 {
		r.fail("unknown kind of row %q", name)
		return Units
	}
	return Table(t)
}

func (r *row) checkCount() {
	t, count := r.table(r.word()), r.number()
	r.require(count <= maxList && (t != SubIndices || count <= 1<<16), "this count is too large")
	for id := 0; id < count && t != Units && r.err == nil; id++ {
		if _, ok := r.dump.findNumbered(tableNames[t], id); !ok {
			r.fail("there is no row for %s %d", tableNames[t], id)
		}
	}
}

func (r *row) checkNameIndex(t Table) {
	last, ids := r.nameIndex(t)
	previous := ""
	for _, id := range ids {
		name := r.dump.entry(t, id).word()
		if name <= previous {
			r.fail("the name %q of %s %d is out of order here", name, tableNames[t], id)
		}
		previous = name
	}
	if previous != last {
		r.fail("the last name here is %q, not %q", previous, last)
	}
}

func (r *row) checkEntry(kind string) {
	kind, byName := strings.CutSuffix(kind, "=")
	t := r.table(kind)
	if byName {
		r.checkNameIndex(t)
		return
	}
	id := r.number()
	r.within(t, id)
	switch t {
	case Opcodes:
		r.opcode()
	case Registers:
		r.register(id)
	case SubIndices:
		r.subIndex()
	case Classes:
		r.class()
	case Features:
		r.feature()
	default:
		r.members(t)
	}
}
