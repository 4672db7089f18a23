package machinedesc

import (
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// parseYAML returns the one document that text holds. Empty ones may follow it.
func parseYAML(text string, size int) (root node) {
	fault := &Error{Line: 1, Column: 1}
	if size > MaxFileSize {
		fault.Message = fmt.Sprintf("the description is larger than the limit of %d bytes", MaxFileSize)
		panic(fault)
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case err == io.EOF && root.Node != nil:
			return root
		case err == io.EOF:
			fault.Message = "the description is empty"
			panic(fault)
		case err != nil:
			fmt.Sscanf(err.Error(), "yaml: line %d:", &fault.Line)
			fault.Message = "this is not YAML:" + err.Error()[strings.LastIndex(err.Error(), ": ")+1:]
			panic(fault)
		case root.Node == nil:
			root = wrap(document.Content[0])
		case document.Content[0].Tag != "!!null":
			node{&document}.failAt(0, "give each machine a file of its own", "a description is one YAML document, but a second starts here")
		}
	}
}

// spend accounts for text that n stands for, however briefly it is written.
func (l *loader) spend(n node, bytes int) {
	if l.expanded += bytes; l.expanded > maxExpanded {
		n.fail("with its aliases and families written out, the description passes the limit of %d MiB", maxExpanded>>20)
	}
}

// spendOnAliases walks n as if its aliases were written out. open has the nodes on the way to it.
func (l *loader) spendOnAliases(n *yaml.Node, open map[*yaml.Node]bool) {
	meant := wrap(n)
	if open[meant.Node] {
		node{n}.fail("this alias is part of what it stands for")
	}
	if l.spend(node{n}, nodeBytes+len(meant.Value)); meant.Anchor != "" {
		open[meant.Node] = true
		defer delete(open, meant.Node)
	}
	for _, child := range meant.Content {
		l.spendOnAliases(child, open)
	}
}

// nodeBytes is what a node counts for besides its text.
const nodeBytes = len(", ")

// An expansion collects the text that a scalar of a family becomes.
type expansion struct {
	*loader
	of   node
	text []byte
}

func (e *expansion) Write(text []byte) (int, error) {
	e.spend(e.of, len(text))
	e.text = append(e.text, text...)
	return len(text), nil
}
