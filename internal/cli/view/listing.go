package view

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/analysis/cfg"
	"github.com/mirrun/mirrun/internal/base/diff"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
)

// A listing is the text of a function, and what the page shows beside it.
type listing struct {
	Header      []string `json:"header,omitempty"`
	HeaderEdits [][4]int `json:"headerEdits,omitempty"` // from the listing before, as in diff.Edit
	Lines       []string `json:"lines,omitempty"`       // of the body, without blank ones
	Edits       [][4]int `json:"edits,omitempty"`
	Marks       [][]int  `json:"marks,omitempty"` // by line; see marker
	Blocks      []block  `json:"blocks,omitempty"`

	Pressure []int       `json:"pressure,omitempty"` // how many registers are live after each line
	Ranges   []liveRange `json:"ranges,omitempty"`
	Crowded  bool        `json:"crowded,omitempty"` // the ranges are too many, and left out

	Allocated bool          `json:"allocated,omitempty"` // its pass gave virtual registers their places
	Holds     map[int][]int `json:"holds,omitempty"`     // by line: the offset of a mark, and the ID of a virtual register that went there
	IsSource  bool          `json:"isSource,omitempty"`  // Lines are those of a file that could not be read

	places  places
	instrs  []*mir.Instr         // by line; nil for other lines
	offsets map[*mir.Operand]int // of the marks
}

type block struct {
	Name  string `json:"name"` // such as bb.3
	IR    string `json:"ir,omitempty"`
	Line  int    `json:"line"`
	Depth int    `json:"depth,omitempty"` // in loops
	Succs []edge `json:"succs,omitempty"`
}

type edge struct {
	To      int  `json:"to"` // an index in Blocks
	Percent int  `json:"percent"`
	Back    bool `json:"back,omitempty"` // without these the graph has no cycle
}

// list prints f, and pairs each line of the body with what it is the text of.
func (fn *function) list(f *mir.Function, style mirprint.Style) *listing {
	text := strings.TrimSuffix(strings.TrimPrefix(mirprint.Function(f, style), "---\n"), "\n...\n")
	header, body, _ := strings.Cut(text, "\nbody:")
	l := &listing{Header: strings.Split(header, "\n"), places: places{f.Module.Source, map[mir.Pos]int{}}, offsets: map[*mir.Operand]int{}}
	var b *mir.Block
	var next *mir.Instr
	for _, line := range strings.Split(body, "\n")[1:] {
		if strings.TrimSpace(line) == "" {
			continue
		}
		line, n := strings.TrimPrefix(line, "  "), len(l.Lines)
		m := marker{function: fn, f: f, rest: line, marks: []int{}}
		var in *mir.Instr
		switch {
		case line[0] != ' ':
			if b == nil {
				b = f.Entry()
			} else {
				b = b.Next()
			}
			next = b.First()
			l.places.add(b.Pos, n)
			l.Blocks = append(l.Blocks, block{Name: b.String()[1:], IR: b.IRBlock.Value.Name, Line: n})
		case strings.HasPrefix(line, "  successors:"):
			for _, e := range b.Succs() {
				l.places.add(e.Pos, n)
			}
		case strings.HasPrefix(line, "  liveins:"):
			for _, live := range b.LiveIns {
				l.places.add(live.Pos, n)
				if live.Reg != mir.NoReg {
					m.mark(fn.registerID(f, live.Reg), liveIn)
				}
			}
		case line != "  }":
			in, next = next, next.Next()
			l.places.add(in.Pos, n)
			for i := range in.Operands {
				l.places.add(in.Operands[i].Pos, n)
				if offset, ok := m.operand(in, &in.Operands[i]); ok {
					l.offsets[&in.Operands[i]] = offset
				}
			}
		}
		l.Lines, l.Marks, l.instrs = append(l.Lines, line), append(l.Marks, m.marks), append(l.instrs, in)
	}
	if f.Entry() != nil {
		l.addEdges(f)
	}
	return l
}

func (l *listing) addEdges(f *mir.Function) {
	order := cfg.NewOrder(f)
	loops := cfg.NewLoops(cfg.NewDominators(order))
	blocks := slices.Collect(f.Blocks())
	index, rank := make([]int, f.NumBlockIDs()), make([]int, f.NumBlockIDs())
	for i, b := range blocks {
		// Unreachable blocks come first, so that their edges to the others lead forward.
		index[b.ID()], rank[b.ID()] = i, i-len(blocks)
	}
	for i, b := range order.ReversePostorder() {
		rank[b.ID()] = i
	}
	for i, b := range blocks {
		l.Blocks[i].Depth = loops.Depth(b)
		for _, e := range b.Succs() {
			l.Blocks[i].Succs = append(l.Blocks[i].Succs, edge{
				To: index[e.To.ID()], Percent: int(100*cfg.Probability(b, e) + 0.5), Back: rank[e.To.ID()] <= rank[b.ID()],
			})
		}
	}
}

// compare notes how l differs from the listing before it, and reports whether it does.
func (l *listing) compare(before *listing) bool {
	l.HeaderEdits, l.Edits = edits(before.Header, l.Header), edits(before.Lines, l.Lines)
	return l.HeaderEdits != nil || l.Edits != nil
}

func edits(old, new []string) (list [][4]int) {
	for _, e := range diff.Lines(old, new) {
		list = append(list, [4]int{e.OldStart, e.OldEnd, e.NewStart, e.NewEnd})
	}
	return list
}
