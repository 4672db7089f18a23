// Figures measures a mirrun binary against an llc on the .mir files under a folder,
// such as llvm/test/CodeGen of an LLVM checkout, and prints a table in Markdown.
// The files that miss a figure are named on standard error.
//
//	go run ./tools/figures -llc=llc-22 -mirrun=mirrun llvm/test/CodeGen
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mirrun/mirrun/internal/base/parallel"
	"github.com/mirrun/mirrun/internal/base/textfile"
	"github.com/mirrun/mirrun/internal/text/runline"
)

func main() {
	log.SetFlags(0)
	var r rivals
	flag.StringVar(&r.llc, "llc", "llc-22", "the `PATH` of llc")
	flag.StringVar(&r.mirrun, "mirrun", "mirrun", "the `PATH` of mirrun")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: figures [-llc PATH] [-mirrun PATH] FOLDER")
	} else if err := r.measure(os.Stdout, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

type rivals struct{ llc, mirrun string }

// A test is a file that llc reads, and whose print it reads again.
type test struct {
	name          string
	flags         []string
	text, printed []byte
}

const none = "-run-pass=none"

func (t test) run(program string, input []byte, flags ...string) (output []byte, ok bool) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, slices.Concat(t.flags, flags, []string{"-x", "mir", "-o", "-", "-"})...)
	cmd.Stdin, cmd.Env = bytes.NewReader(input), append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	output, err := cmd.Output()
	return output, err == nil
}

func (r rivals) find(folder string) ([]test, error) {
	names, err := textfile.Search{Extensions: []string{".mir"}}.Find(folder)
	tests := make([]test, len(names))
	parallel.Each(len(names), func(i int) {
		text, _ := os.ReadFile(filepath.Join(folder, names[i]))
		spec := runline.Target(string(text))
		t := test{name: names[i], text: text, flags: slices.DeleteFunc(
			[]string{"-mtriple=" + spec.Triple, "-march=" + spec.Arch, "-mcpu=" + spec.CPU, "-mattr=" + spec.Features, "-emit-call-site-info"},
			func(flag string) bool { return strings.HasSuffix(flag, "=") })}
		t.printed, _ = t.run(r.llc, text, none)
		if _, ok := t.run(r.llc, t.printed, none); ok && len(t.printed) > 0 {
			tests[i] = t
		}
	})
	return slices.DeleteFunc(tests, func(t test) bool { return t.printed == nil }), err
}

func (r rivals) measure(w io.Writer, folder string) error {
	tests, err := r.find(folder)
	if err != nil {
		return err
	} else if len(tests) == 0 {
		return fmt.Errorf("%s reads no .mir file under %s", r.llc, folder)
	}
	fmt.Fprintln(w, "| Figure | Result |\n|---|---|")
	share := func(figure string, try func(test) (holds, counts bool)) {
		var held, tried atomic.Int64
		parallel.Each(len(tests), func(i int) {
			if holds, counts := try(tests[i]); counts {
				if tried.Add(1); holds {
					held.Add(1)
				} else {
					log.Printf("%s: not so: %s", tests[i].name, figure)
				}
			}
		})
		fmt.Fprintf(w, "| %s | %d of %d |\n", figure, held.Load(), tried.Load())
	}
	share("What llc printed comes back byte for byte", func(t test) (bool, bool) {
		ours, _ := t.run(r.mirrun, t.printed, none)
		return bytes.Equal(ours, t.printed), true
	})
	share("`-llc-compat` prints a test's functions as llc does", func(t test) (bool, bool) {
		ours, _ := t.run(r.mirrun, t.text, none, "-llc-compat")
		return functions(ours) == functions(t.printed), true
	})
	for _, pass := range []string{"dead-mi-elimination", "phi-node-elimination", "twoaddressinstruction", "regallocfast", "prologepilog", "postrapseudos"} {
		share("`"+pass+"` gives llc's result, where both accept the test", func(t test) (bool, bool) {
			ours, ok := t.run(r.mirrun, t.printed, "-O0", "-run-pass="+pass, "-llc-compat")
			if !ok {
				return false, false
			}
			theirs, ok := t.run(r.llc, t.printed, "-O0", "-run-pass="+pass)
			return functions(ours) == functions(theirs), ok
		})
	}
	largest := slices.MaxFunc(tests, func(a, b test) int { return len(a.printed) - len(b.printed) })
	fmt.Fprintf(w, "| Read and print, a process for each test | %.1f× as fast as llc |\n", r.race(tests))
	fmt.Fprintf(w, "| Read and print the largest, of %d kB | %.1f× as fast as llc |\n", len(largest.printed)/1000, r.race(slices.Repeat([]test{largest}, 7)))
	return nil
}

// functions leaves out the IR module and the numbers of its metadata, which llc rewrites and we keep.
func functions(output []byte) string {
	_, text, _ := strings.Cut(string(output), "\nname: ")
	return regexp.MustCompile(`!\d+`).ReplaceAllString(text, "!")
}

// race returns llc's wall time over mirrun's. They take turns, so that both meet the same noise.
func (r rivals) race(tests []test) float64 {
	var spent [2]time.Duration
	for _, t := range tests {
		for i, program := range [...]string{r.llc, r.mirrun} {
			start := time.Now()
			t.run(program, t.printed, none)
			spent[i] += time.Since(start)
		}
	}
	return spent[0].Seconds() / spent[1].Seconds()
}
