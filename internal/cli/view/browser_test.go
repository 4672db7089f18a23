package view_test

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/cli"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// A tab shows one page, and fails its test if the page writes to the console.
type tab struct {
	*testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI needs chromium: %v", err)
	} else if err != nil {
		t.Skipf("needs chromium: %v", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1900, 1000), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// open runs mirrun view, and shows the page that it wrote.
func open(t *testing.T, browser context.Context, status int, stdin string, args ...string) tab {
	path := filepath.Join(t.TempDir(), "page.html")
	var out strings.Builder
	require.Equal(t, status, cli.Main(cli.Invocation{
		Args: append([]string{"view", "-o", path}, args...), Stdin: strings.NewReader(stdin),
		Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }, Passes: testPasses(),
	}), &out)
	p, console := tab{t, browser}, chromedp.Console(browser)
	require.NoError(t, chromedp.Do(browser, chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String())))
	t.Cleanup(func() {
		eval[bool](p, `console.log('end'), true`)
		for message, err := range console {
			if require.NoError(t, err); message.Text == "end" {
				break
			}
			t.Errorf("console: %v", message)
		}
	})
	return p
}

func testPasses() []passes.Pass {
	second := func(f *mir.Function) *mir.Instr { return f.Entry().First().Next() }
	return []passes.Pass{
		{Name: "grumble", Run: func(f *mir.Function, c *passes.Context) error {
			c.Warnf(second(f).Pos, "<b>odd</b>")
			return nil
		}},
		{Name: "nag", Run: func(f *mir.Function, c *passes.Context) error {
			for b := range f.Blocks() {
				c.Warnf(b.Pos, "%s", b)
			}
			return nil
		}},
		{Name: "forget", Run: func(f *mir.Function, _ *passes.Context) error {
			f.Entry().First().Erase()
			return nil
		}},
		{Name: "refuse", Run: func(f *mir.Function, _ *passes.Context) error {
			in := second(f)
			in.Erase()
			return f.Errorf(in.Pos, "no")
		}},
	}
}

func eval[T any](p tab, script string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(p, err)
	return value
}

// each returns a property of every element that matches, once the page has settled.
func (p tab) each(selector, property string) []string {
	p.Helper()
	return eval[[]string](p, "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => "+
		"[...document.querySelectorAll(`"+selector+"`)].map(e => e."+property+".trim()))")
}

func (p tab) texts(selector string) []string { return p.each(selector, "textContent") }

func (p tab) click(selector string) {
	p.Helper()
	require.NoError(p, chromedp.Do(p.ctx, chromedp.Click(chromedp.CSS(selector))))
}

// press sends each key's text with its going down, as a keyboard does. chromedp.KeyEvent
// sends it apart, and so types even what the page has taken as a command.
func (p tab) press(keys ...string) {
	p.Helper()
	for _, key := range strings.Join(keys, "") {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event)
			require.NoError(p, err)
		}
	}
}

func (p tab) await(condition string) {
	p.Helper()
	eval[bool](p, "new Promise(done => { const poll = () => "+condition+" ? done(true) : setTimeout(poll); poll(); })")
}

// sees reports whether the element is on the screen, and nothing covers either end of it.
func (p tab) sees(selector string) bool {
	p.Helper()
	return eval[bool](p, "{ const e = document.querySelector(`"+selector+"`), {left, right, top} = e.getBoundingClientRect(); "+
		"[left + 1, right - 1].every(x => e.contains(document.elementFromPoint(x, top + 5))) }")
}

func TestPageInBrowser(t *testing.T) {
	browser := startBrowser(t)
	for _, group := range []func(*testing.T, context.Context){testContents, testPlaces, testMoving, testChoosing} {
		group(t, browser)
	}
}

const sum, first, last = "testdata/sum.mir", ".column:first-child ", ".column:last-child "

func testContents(t *testing.T, browser context.Context) {
	t.Run("names stay text", func(t *testing.T) {
		p := open(t, browser, 0, "", sum)
		p.press("f")
		assert.Equal(t, []string{"</script><b>", "sum"}, p.each(".option", "firstChild.data"))
		p.click(".option")
		p.await(`page.fn.name !== 'sum'`)
		assert.Equal(t, "</script><b> · "+sum, eval[string](p, "document.title"))
		assert.Contains(t, strings.Join(p.texts(".row"), "\n"), `INLINEASM &"</script><b>$eax", 1`)
		assert.Equal(t, []string{"$eax"}, p.texts(".reg"))
		assert.Equal(t, []string{"Control flow"}, p.texts("b"))
	})

	t.Run("each change has its verdict", func(t *testing.T) {
		const twice = "name: f\nbody: |\n  bb.0:\n    $eax = MOV32ri 1\n    $eax = MOV32ri 2\n    RET64 $eax\n"
		p := open(t, browser, 0, twice, "-mtriple=x86_64", "-w", "-run-pass=forget,none,forget", "-")
		assert.Equal(t, []string{"proved", "differs"}, p.texts(".verdict"))
		p.click("#function")
		assert.Equal(t, []string{"f · differs"}, p.texts(".option"))
		assert.Contains(t, p.texts(".row.differs")[0], "$eax was 2, and is now 0")
	})

	t.Run("registers light up", func(t *testing.T) {
		p := open(t, browser, 0, "", sum)
		p.click(".reg.def")
		assert.Equal(t, []string{"%0:gr64 = COPY $rdi"}, p.each(".reg.lit.def", "parentNode.textContent"))
		assert.Equal(t, []string{"%0"}, p.texts(".reg.lit.use"))
		assert.Equal(t, []string{"%0"}, p.texts(".range.lit"))
		p.click(".row:last-child .reg")
		assert.Equal(t, []string{"$eax", "$ax"}, p.texts(".reg.lit"))
		assert.Equal(t, []string{"$eax"}, p.texts(".reg.lit.def.overlap"))
	})

	t.Run("changes are marked and the rest is folded", func(t *testing.T) {
		p := open(t, browser, 0, "", sum, "-function=sum", "-run-pass=fentry-insert,dead-mi-elimination,regalloc")
		assert.Equal(t, []string{"fentry-insert"}, p.texts(".folded .name"))
		assert.Equal(t, []string{"%9:gr32 = MOV32ri 7"}, p.texts(".column:nth-child(3) .removed"))
		assert.NotEmpty(t, p.texts(".column:nth-child(4) .added"))
		p.click(".folded .head")
		assert.Equal(t, p.texts(first+".row"), p.texts(".column:nth-child(2) .row"))
		p.click("#show-removed")
		assert.Empty(t, p.texts(".removed"))
	})

	t.Run("diagnostics are on their lines", func(t *testing.T) {
		p := open(t, browser, 1, "", sum, "-function=sum", "-run-pass=grumble,refuse,regalloc")
		assert.Equal(t, []string{"input", "grumble", "refuse"}, p.texts(".column .head > :first-child"))
		assert.Equal(t, []string{"warning: <b>odd</b>"}, p.texts(".column:nth-child(2) .note"))
		assert.Equal(t, []string{"%1:gr32 = COPY $esi"}, p.each(".column:nth-child(2) .note", "previousSibling.textContent"))
		assert.Equal(t, []string{"%1:gr32 = COPY $esi"}, p.texts(".removed:has(+ .note.error)"))
	})

	t.Run("blocks and tracks of any graph keep apart", func(t *testing.T) {
		p := open(t, browser, 0, "", sum)
		assert.Empty(t, eval[[]string](p, `{
			let seed = 1;
			const random = n => (seed = seed * 48271 % 2147483647) % n, clashes = [];
			for (let n = 1; n < 100; n++) {
				const graph = layer(Array.from({length: n}, (_, from) =>
					({succs: Array.from({length: random(4)}, () => random(n)).map(to => ({to, back: to <= from}))})));
				const taken = new Set(), take = (slot, first, last) => {
					for (let depth = first; depth <= last; depth++) {
						const cell = [n, depth, slot].join();
						if (taken.has(cell) || !Number.isInteger(slot)) clashes.push(cell);
						taken.add(cell);
					}
				};
				place(graph);
				for (const node of graph.nodes) {
					for (let i = -3; i <= 3; i++) take(node.slot + i, node.layer, node.layer);
					take(node.up, node.layer, node.loopsTo);
					take(node.down, Math.min(...node.from.map(p => p.layer + 1)), node.layer - 1);
				}
			}
			clashes;
		}`))
	})

	t.Run("the graph leads to a block of a long function", func(t *testing.T) {
		p := open(t, browser, 0, ladder(1000), "-mtriple=x86_64", "-")
		assert.Less(t, len(p.texts(".row")), 200)
		assert.Equal(t, []string{"bb.1001 → bb.1: 50%"}, p.texts(".edge.back"))
		p.click(".node:nth-of-type(1400)")
		assert.Equal(t, []string{"bb.700:"}, p.texts(".row.current"))
		assert.True(t, eval[bool](p, `{ const {top} = document.querySelector('.row.current').getBoundingClientRect(); top > 0 && top < 200 }`))
	})
}
