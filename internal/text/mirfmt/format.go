// Package mirfmt formats .mir files, and keeps their comments.
//
// Layout works on the text: it changes spaces and indentation, and no word. To
// simplify or renumber, the functions are first changed and printed anew, and their
// comments put back. Either way the result is read again and held against the input.
package mirfmt

import (
	"fmt"

	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirparse"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/targets"
)

// Options says what to change beyond the layout.
type Options struct {
	Target   targets.Spec
	Simplify bool // leave out all that can be inferred, and the IR that nothing needs
	Renumber bool // make the numbers of blocks and virtual registers dense
}

func (o Options) style() mirprint.Style {
	if o.Simplify {
		return mirprint.Minimal
	}
	return mirprint.AsWritten
}

// Format returns the formatted text of the file called name. If the file does not
// parse, the error is that of [mirparse.Parse].
func Format(name string, src []byte, opts Options) (string, error) {
	m, err := mirparse.Parse(name, src, mirparse.Options{Target: opts.Target})
	if err != nil {
		return "", err
	}
	text := m.Source.Text
	if opts.Simplify || opts.Renumber {
		text = rewrite(m, opts)
	}
	text = layOut(text)
	if err := confirm(m, text, opts.Target, opts.style()); err != nil {
		return "", damaged(name, err)
	}
	return text, nil
}

func damaged(name string, cause error) error {
	return fmt.Errorf("formatting would damage %s, which is a bug: %v", name, cause)
}

func changed(f *mir.Function) error { return fmt.Errorf("function '%s' changed", f.Name) }

// confirm checks that text holds the functions of m.
func confirm(m *mir.Module, text string, target targets.Spec, style mirprint.Style) error {
	again, err := mirparse.Parse("the result", []byte(text), mirparse.Options{Target: target})
	if err != nil {
		return err
	}
	if len(again.Functions) != len(m.Functions) {
		return fmt.Errorf("%d functions became %d", len(m.Functions), len(again.Functions))
	}
	for i, f := range m.Functions {
		if mirprint.Function(f, style) != mirprint.Function(again.Functions[i], style) {
			return changed(f)
		}
	}
	return nil
}
