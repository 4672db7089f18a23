package mirparse

import (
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
		root, _ := reader.Read(text, doc) // an error is reported when the function is parsed
		if root == nil {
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
