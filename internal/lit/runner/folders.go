package runner

import (
	"os"
	"slices"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// folders gives each attempt an empty folder. To make and remove one takes as long as a
// small test does, so during a batch one that was not used goes on to the next attempt.
type folders struct {
	lock    sync.Mutex
	batches int // that are running
	spare   []string
}

func (f *folders) beginBatch() {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.batches++
}

func (f *folders) endBatch() {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, path := range f.spare {
		os.RemoveAll(path)
	}
	f.batches, f.spare = f.batches-1, nil
}

func (f *folders) take() (path string, err error) {
	f.lock.Lock()
	if last := len(f.spare) - 1; last >= 0 {
		path, f.spare = f.spare[last], f.spare[:last]
	}
	f.lock.Unlock()
	if path != "" {
		return path, nil
	}
	return os.MkdirTemp("", "mirrun-")
}

// release takes back a folder. It is removed unless it is empty and settled: nothing
// can have changed the folder itself, or can still write to it.
func (f *folders) release(path string, settled bool) {
	if !settled || !isEmpty(path) || !f.keep(path) {
		os.RemoveAll(path)
	}
}

func (f *folders) keep(path string) bool {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.batches > 0 {
		f.spare = append(f.spare, path)
	}
	return f.batches > 0
}

func isEmpty(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && len(entries) == 0
}

// settles reports whether lines call only tools of this process, and wait for them all.
func (r *Runner) settles(lines []runLine) bool {
	for _, line := range lines {
		for node := range syntax.Preorder(line.program) {
			switch node := node.(type) {
			case *syntax.ProcSubst, *syntax.CoprocClause:
				return false
			case *syntax.Stmt:
				if node.Background {
					return false
				}
			case *syntax.CallExpr:
				i := slices.IndexFunc(node.Args, func(word *syntax.Word) bool { return word.Lit() != "not" })
				if i < 0 || !r.isTool(node.Args[i].Lit()) {
					return false
				}
			}
		}
	}
	return true
}

func (r *Runner) isTool(name string) bool {
	return name == "mirrun" || name == "FileCheck" || name == "llc" && r.LLC == ""
}
