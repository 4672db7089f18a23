package view

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed graph.js
	graphJS string
	//go:embed rows.js
	rowsJS string
	//go:embed gutter.js
	gutterJS string
	//go:embed column.js
	columnJS string
	//go:embed controls.js
	controlsJS string
	//go:embed find.js
	findJS string
	//go:embed selection.js
	selectionJS string
	//go:embed page.js
	pageJS string
)

// contents is what the page knows before it parses any function.
type contents struct {
	Title     string    `json:"title"`
	Notes     []note    `json:"notes,omitempty"`
	Functions []summary `json:"functions,omitempty"`
	IsSource  bool      `json:"isSource,omitempty"` // the one function stands for a file that could not be read
}

type summary struct {
	Name    string         `json:"name"`
	Notes   map[string]int `json:"notes"` // how many of each severity
	Differs bool           `json:"differs,omitempty"`
}

// WritePage writes r as a page that needs no other file.
func (r *Record) WritePage(w io.Writer) error {
	index, functions, findings := contents{Title: r.Title}, r.functions, r.notes
	if len(functions) == 0 && findings.Err() != nil {
		if file, rest := unread(findings); file != nil {
			functions, findings, index.IsSource = []*function{file}, rest, true
		}
	}
	for _, d := range findings {
		index.Notes = append(index.Notes, newNote(d))
	}
	for _, fn := range functions {
		counts := map[string]int{}
		for _, s := range fn.Stages {
			for _, n := range s.Notes {
				counts[n.Severity]++
			}
		}
		differs := slices.ContainsFunc(fn.Stages, func(s stage) bool { return s.Verdict != nil && s.Verdict.Kind == "differs" })
		index.Functions = append(index.Functions, summary{fn.Name, counts, differs})
	}
	out := bufio.NewWriter(w)
	top, bottom, _ := strings.Cut(strings.Replace(pageHTML, "/* style */", pageCSS, 1), "<!-- scripts -->")
	out.WriteString(top)
	if err := writeData(out, index); err != nil {
		return err
	}
	for _, fn := range functions {
		if err := writeData(out, fn); err != nil {
			return err
		}
	}
	out.WriteString("<script>\n'use strict';\n" + graphJS + rowsJS + gutterJS + columnJS + controlsJS + findJS + selectionJS + pageJS + "</script>" + bottom)
	return out.Flush()
}

// writeData relies on the encoder's escaping of "<", so that no text can end the element.
func writeData[T contents | *function](out *bufio.Writer, data T) error {
	out.WriteString(`<script type="application/json">`)
	err := json.NewEncoder(out).Encode(data)
	out.WriteString("</script>\n")
	return err
}
