package mirparse

import (
	"strings"

	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
)

// stubIR returns the IR module that a file without one stands for: an empty
// function for each document, so that they can refer to each other.
func stubIR(text string, documents []miryaml.Span) string {
	var ir []byte
	var reader miryaml.Reader
	seen := map[string]bool{}
	for _, doc := range documents {
		root, err := reader.Read(text, doc)
		if err != nil { // which is reported when the function is parsed; its name may come before
			doc.End = max(doc.Start, strings.LastIndexByte(text[:min(err.Offset, doc.End)], '\n'))
			root, err = reader.Read(text, doc)
		}
		if err != nil {
			continue
		}
		if name := root.Item("name"); name != nil && !seen[name.Value] {
			seen[name.Value] = true
			ir = syntax.AppendName(append(ir, "  define void @"...), name.Value)
			ir = append(ir, "() {\n  entry:\n    unreachable\n  }\n"...)
		}
	}
	return string(ir)
}
