package targetdata

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Release is the release of LLVM that the built-in dumps come from.
const Release = "22.1.8"

// A Dump is the text that tools/dumper prints. Its lines are sorted, so a fact
// is found by binary search and nothing is read before it is asked for:
//
//	@7 1000000 0 0 1 ...
//	op 650 ADD32rr @7
//	op= ADD32rr_ND 638..653
type Dump struct {
	text   string
	counts [numTables]int
}

var tableNames = [numTables]string{
	Opcodes: "op", Registers: "reg", SubIndices: "index", Classes: "class", Banks: "bank",
	Masks: "mask", Features: "feature", CPUs: "cpu", Units: "unit",
}

// Open returns a dump that is known to be sound. Others go through [Load].
func Open(text string) *Dump {
	d := &Dump{text: text}
	for t, name := range tableNames {
		if r, ok := d.find("count " + name); ok {
			d.counts[t] = r.number()
		}
	}
	return d
}

// seek returns the text from the first line, after the header, that is not less
// than prefix. It scans only forwards, and no byte twice, for lines may be long.
func (d *Dump) seek(prefix string) string {
	found := ""
	for low, high := 0, len(d.text); low < high; { // the line ends that are still in question
		middle := (low + high) / 2
		length := strings.IndexByte(d.text[middle:high], '\n')
		if length < 0 {
			high = middle
		} else if rest := d.text[middle+length+1:]; rest == "" || rest >= prefix {
			found, high = rest, middle
		} else {
			low = middle + length + 1
		}
	}
	return found
}

// rows yields what follows key on each line that starts with it.
func (d *Dump) rows(key string) iter.Seq[row] {
	return func(yield func(row) bool) {
		prefix := key + " "
		for line := range strings.Lines(d.seek(prefix)) {
			rest, ok := strings.CutPrefix(line[:len(line)-1], prefix)
			if !ok || !yield(row{dump: d, rest: rest}) {
				return
			}
		}
	}
}

// find returns the first of the rows with key, or an empty row.
func (d *Dump) find(key string) (row, bool) { return d.findPrefix(key + " ") }

func (d *Dump) findNumbered(kind string, id int) (row, bool) {
	var digits [20]byte
	return d.findPrefix(kind + " " + string(strconv.AppendInt(digits[:0], int64(id), 10)) + " ")
}

func (d *Dump) findPrefix(prefix string) (row, bool) {
	line, _, _ := strings.Cut(d.seek(prefix), "\n")
	rest, ok := strings.CutPrefix(line, prefix)
	if !ok {
		rest = ""
	}
	return row{dump: d, rest: rest}, ok
}

func (d *Dump) entry(t Table, id int) *row {
	r, _ := d.findNumbered(tableNames[t], id)
	return &r
}

// The methods below implement [Source].

func (d *Dump) Machine() (name string, arches []string) {
	r, _ := d.find("machine")
	return r.machine()
}

func (d *Dump) Count(t Table) int { return d.counts[t] }

func (d *Dump) Name(t Table, id int) string { return d.entry(t, id).field() }

// Find searches the first row of the index whose last name is not less than name.
func (d *Dump) Find(t Table, name string) (int, bool) {
	prefix := tableNames[t] + "= "
	line, _, _ := strings.Cut(d.seek(prefix+name), "\n")
	rest, ok := strings.CutPrefix(line, prefix)
	if !ok || name == "-" {
		return 0, false
	}
	_, ids := (&row{dump: d, rest: rest}).nameIndex(t)
	i, ok := slices.BinarySearchFunc(ids, name, func(id int, name string) int {
		return strings.Compare(d.entry(t, id).word(), name)
	})
	if !ok {
		return 0, false
	}
	return ids[i], true
}

func (d *Dump) Opcode(id int) Opcode          { return d.entry(Opcodes, id).opcode() }
func (d *Dump) Register(id int) Register      { return d.entry(Registers, id).register(id) }
func (d *Dump) SubIndex(id int) SubIndex      { return d.entry(SubIndices, id).subIndex() }
func (d *Dump) Class(id int) Class            { return d.entry(Classes, id).class() }
func (d *Dump) Feature(id int) Feature        { return d.entry(Features, id).feature() }
func (d *Dump) Members(t Table, id int) []int { return d.entry(t, id).members(t) }

func (d *Dump) SuperClasses(class, index int) []int {
	r, _ := d.findNumbered("supers "+strconv.Itoa(class), index)
	return r.ids(Classes)
}

func (d *Dump) Values(kind ValueKind) []NamedValue {
	r, _ := d.find("values " + string(kind))
	return r.namedValues()
}

func (d *Dump) DirectMask() uint32 {
	r, _ := d.find("direct-mask")
	return uint32(r.bits())
}

func (d *Dump) MemoryForms(opcode int) []MemoryForm {
	r, _ := d.findNumbered("fold", opcode)
	return r.memoryForms()
}

func (d *Dump) RegisterForm(opcode int) (MemoryForm, bool) {
	r, _ := d.findNumbered("unfold", opcode)
	if forms := r.memoryForms(); len(forms) > 0 {
		return forms[0], true
	}
	return MemoryForm{}, false
}

func (d *Dump) Commutable(opcode int) (i, j int, ok bool) {
	r, _ := d.findNumbered("commute", opcode)
	if pair := r.list(); len(pair) == 2 {
		return pair[0], pair[1], true
	}
	return 0, 0, false
}
