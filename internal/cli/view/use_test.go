package view_test

// What a user does on the page. These are part of TestPageInBrowser, and share its browser.

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

// spilled has its registers out of order, so llc renumbers them.
const spilled = `name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $edi
    %1:gr32 = COPY $edi
    CALL64pcrel32 &g, csr_noregs, implicit $rsp, implicit $ssp
    %0:gr32 = MOV32rm $rsp, 1, $noreg, 8, $noreg
    %2:gr32 = IMUL32rri %1, 300, implicit-def dead $eflags
    MOV32mr $rsp, 1, $noreg, 8, $noreg, %0
    $eax = COPY %2
    RET64 $eax
`

func testPlaces(t *testing.T, browser context.Context) {
	follow := func(t *testing.T, args ...string) {
		p := open(t, browser, 0, spilled, append(args, "-mtriple=x86_64", "-validate=0", "-")...)
		p.click(first + ".reg.def")
		assert.Regexp(t, `^%1 in input: 1 def 1 use · went to .*%stack\.0`, p.texts("#selection")[0])
		lines := strings.Join(p.each(last+".place", "parentNode.textContent"), "\n")
		assert.Regexp(t, `(?s)MOV32mr %stack\.0.*IMUL32r`, lines)
		assert.NotContains(t, lines, "$rsp", "those lines have another value, perhaps in the same register")
		assert.NotContains(t, lines, "RET64")
	}
	t.Run("where regalloc put a register", func(t *testing.T) { follow(t, "-run-pass=regalloc") })
	t.Run("where regallocfast put a register", func(t *testing.T) { follow(t, "-run-pass=regallocfast") })
	t.Run("where llc put a register", func(t *testing.T) {
		follow(t, "-llc="+harness.Tool(t, "llc"), "-run-pass=llc:greedy,llc:virtregrewriter")
	})
}

func testMoving(t *testing.T, browser context.Context) {
	cursor := func(p tab) []string { return p.texts(".active .row.current") }

	t.Run("find looks in every column and header", func(t *testing.T) {
		p := open(t, browser, 0, "", sum, "-function=sum", "-validate=0", "-run-pass=fentry-insert,dead-mi-elimination,none,regalloc")
		columns := len(p.texts(".column"))
		p.press("/TRACKSregl")
		assert.Equal(t, []string{fmt.Sprint("1 of ", columns)}, p.texts("#found"))
		p.press(kb.Enter)
		assert.Equal(t, []string{"fentry-insert"}, p.texts(".active:not(.folded) .name"))
		assert.Equal(t, []string{"tracksRegL", "tracksRegL"}, p.texts("mark"))
		assert.True(t, p.sees(".active mark.current"))

		p.press(kb.Escape, "/(s32))")
		for range columns {
			assert.True(t, p.sees("mark.current"), "it is far to the right")
			p.press(kb.Enter)
		}
		p.press(kb.Escape, "/%9:gr32 = mov")
		assert.Equal(t, "%9:gr32=MOV", strings.ReplaceAll(strings.Join(p.texts("mark.current"), ""), " ", ""))
		p.press("[")
		assert.Equal(t, []string{"not found"}, p.texts("#found"))
		assert.Empty(t, p.texts("mark"))
	})

	t.Run("the keyboard is enough", func(t *testing.T) {
		p := open(t, browser, 0, "", sum)
		p.press(kb.End, kb.ArrowUp, kb.ArrowRight, kb.Enter)
		assert.Equal(t, []string{"%7", "%7"}, p.texts(".reg.lit"))
		p.press(kb.ArrowUp, kb.ArrowRight, kb.ArrowRight, kb.Enter)
		assert.Equal(t, []string{"bb.0:"}, cursor(p))
		assert.Equal(t, []string{"bb.0"}, p.texts(".node.current text"))
		p.press(kb.Tab, kb.ArrowLeft)
		width := eval[int](p, "page.active.element.offsetWidth")
		p.press(kb.ArrowLeft)
		assert.Equal(t, width-40, eval[int](p, "page.active.element.offsetWidth"))
		require.NoError(t, chromedp.Do(browser, chromedp.Focus(chromedp.CSS("#graph"))))
		p.press(kb.ArrowDown)
		assert.Equal(t, []string{"bb.1:"}, cursor(p))
	})

	t.Run("the count leads to each diagnostic in turn", func(t *testing.T) {
		p := open(t, browser, 0, "", sum, "-function=sum", "-validate=0", "-run-pass=nag")
		for _, block := range "0120" {
			p.click(".count")
			assert.Equal(t, []string{"warning: %bb." + string(block)}, cursor(p))
		}
	})

	t.Run("one step to the highest pressure", func(t *testing.T) {
		p := open(t, browser, 0, ladder(200), "-mtriple=x86_64", "-")
		p.click(".peak")
		assert.Equal(t, []string{"%200:gr32 = MOV32ri 1"}, cursor(p))
		assert.True(t, p.sees(".row.current .reg"))
		p.press("h")
		assert.Equal(t, []string{"bb.1:"}, cursor(p))
	})

	t.Run("n goes on from the place last chosen", func(t *testing.T) {
		p := open(t, browser, 0, "", sum)
		p.click(".reg.physical.def")
		p.press("n")
		assert.Regexp(t, "^TEST32rr", cursor(p)[0])
		p.click(".label[data-block='bb.1']")
		p.press("n")
		assert.Contains(t, cursor(p)[0], "ADD32rm")
		p.click(".row:last-child .opcode")
		p.press("p")
		assert.Regexp(t, "^JCC_1 %bb.1", cursor(p)[0])
	})

	t.Run("a narrow window", func(t *testing.T) {
		require.NoError(t, chromedp.Do(browser, chromedp.EmulateViewport(390, 700)))
		defer func() { require.NoError(t, chromedp.Do(browser, chromedp.ResetViewport())) }()
		p := open(t, browser, 0, strings.ReplaceAll(spilled, "%1", "%"+strings.Repeat("long", 9)), "-mtriple=x86_64", "-run-pass=regalloc", "-")
		p.click(".reg.def")
		for _, part := range []string{"#function", "#find", ".peak", ".reg.lit", "#selection"} {
			assert.True(t, p.sees(part), part)
		}
		assert.Equal(t, []int{390, 390}, eval[[]int](p, "[document.body, byID('selection')].map(e => e.scrollWidth)"))
	})
}

func testChoosing(t *testing.T, browser context.Context) {
	module := func(names ...string) (text string) {
		for _, name := range names {
			text += "---\nname: '" + name + "'\nbody: |\n  bb.0:\n    RET64\n...\n"
		}
		return text
	}

	t.Run("a file that cannot be read shows its source", func(t *testing.T) {
		p := open(t, browser, 1, "# <b>\n"+ladder(100)+"    NONESUCH\n", "-mtriple=x86_64", "-")
		assert.Equal(t, []string{"NONESUCH"}, p.each(".row.current", "previousSibling.previousSibling.textContent"))
		assert.Regexp(t, "^error: ", p.texts(".row.current")[0])
		assert.True(t, p.sees(".row.current"))
		assert.Contains(t, p.texts(".gutter text"), "609")
		p.press(kb.Home)
		assert.Equal(t, []string{"# <b>"}, p.texts(".row.current"))
	})

	t.Run("an address opens its function, or says that there is none", func(t *testing.T) {
		p := open(t, browser, 0, module("f", "a$b", "c<d> é", "50%", "%41", "A"), "-mtriple=x86_64", "-")
		visit := func(hash string) string {
			return eval[string](p, fmt.Sprintf(`new Promise(done => {
				addEventListener('hashchange', () => done(byID('function').value));
				location.hash = %q;
			})`, hash))
		}
		for hash, name := range map[string]string{"a$b": "a$b", "a%24b": "a$b", "c<d> é": "c<d> é", "50%": "50%", "%2541": "%41"} {
			assert.Equal(t, name, visit(hash))
			assert.Empty(t, p.texts("#lost:not([hidden])"))
		}
		assert.Equal(t, "f", visit("<i>x%ff"))
		assert.Equal(t, []string{"There is no function '<i>x%ff' in this page. This is 'f'."}, p.texts("#lost:not([hidden])"))
	})

	t.Run("functions are sorted and filtered, and widths stay", func(t *testing.T) {
		var names []string
		for i := range 300 {
			names = append(names, fmt.Sprint("get_", 299-i, "_X"))
		}
		p := open(t, browser, 0, module(names...), "-mtriple=x86_64", "-validate=0", "-")
		p.press(kb.Tab, kb.ArrowLeft)
		width := eval[int](p, "page.active.element.offsetWidth")
		p.press("f", "77_x")
		assert.Equal(t, []string{"get_77_X", "get_177_X", "get_277_X"}, p.texts(".option"))
		p.press(kb.ArrowDown, kb.Enter)
		p.await(`document.title.startsWith('get_177_X')`)
		assert.Equal(t, width, eval[int](p, "page.active.element.offsetWidth"))
	})
}
