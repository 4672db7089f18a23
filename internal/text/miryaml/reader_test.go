package miryaml

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/mirrun/mirrun/internal/testing/harness"
)

// outline and outlineOfYAML give the two readers' trees a form that compares.
func outline(n *Node) string {
	var items []string
	for item := range n.Items() {
		if n.Kind == Map {
			items = append(items, fmt.Sprintf("%q", item.Key))
		}
		items = append(items, outline(item))
	}
	switch n.Kind {
	case Map:
		return "{" + strings.Join(items, " ") + "}"
	case List:
		return "[" + strings.Join(items, " ") + "]"
	case Literal:
		return fmt.Sprint(strings.Fields(n.Value))
	}
	return fmt.Sprintf("%q", n.Value)
}

func outlineOfYAML(n *yaml.Node) string {
	var items []string
	for _, item := range n.Content {
		items = append(items, outlineOfYAML(item))
	}
	switch {
	case n.Kind == yaml.DocumentNode:
		return items[0]
	case n.Kind == yaml.MappingNode:
		return "{" + strings.Join(items, " ") + "}"
	case n.Kind == yaml.SequenceNode:
		return "[" + strings.Join(items, " ") + "]"
	case n.Style == yaml.LiteralStyle:
		return fmt.Sprint(strings.Fields(n.Value))
	}
	return fmt.Sprintf("%q", n.Value)
}

func outlines(t require.TestingT, text string) (all []string) {
	file, err := Split(text)
	require.Nil(t, err)
	for _, doc := range file.Documents {
		root, err := new(Reader).Read(text, doc)
		require.Nil(t, err, text)
		all = append(all, outline(root))
	}
	return all
}

func agreesWithYAML(t require.TestingT, text string) {
	var want yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte(text), &want), text)
	assert.Equal(t, []string{outlineOfYAML(&want)}, outlines(t, text), text)
}

func TestAgreesWithYAMLOnOurTests(t *testing.T) {
	files, err := filepath.Glob("../../../testdata/mir/*/*.mir")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, name := range files {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		file, fault := Split(string(text))
		require.Nil(t, fault)
		for _, doc := range file.Documents {
			agreesWithYAML(t, string(text[doc.Start:doc.End]))
		}
	}
}

func TestAgreesWithYAMLOnWhatItWrites(t *testing.T) {
	scalar := rapid.StringMatching(`[a-z0-9 '"#:,\\é%$\[\]{}-]{0,8}`)
	var tree func(t *rapid.T, depth int) *yaml.Node
	tree = func(t *rapid.T, depth int) *yaml.Node {
		n := &yaml.Node{Kind: rapid.SampledFrom([]yaml.Kind{yaml.MappingNode, yaml.SequenceNode, yaml.ScalarNode}).Draw(t, "kind")}
		if depth == 3 || n.Kind == yaml.ScalarNode {
			return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: scalar.Draw(t, "value")}
		}
		n.Style = rapid.SampledFrom([]yaml.Style{0, yaml.FlowStyle}).Draw(t, "style")
		for i := range rapid.IntRange(0, 3).Draw(t, "items") {
			if n.Kind == yaml.MappingNode {
				n.Content = append(n.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint("key-", i)})
			}
			n.Content = append(n.Content, tree(t, depth+1))
		}
		return n
	}
	harness.Property(t, func(t *rapid.T) {
		text, err := yaml.Marshal(map[string]*yaml.Node{"top": tree(t, 0)})
		require.NoError(t, err)
		agreesWithYAML(t, string(text))
		agreesWithYAML(t, "key: "+string(AppendScalar(nil, scalar.Draw(t, "ours"))))
	})
}

func TestBeyondYAML(t *testing.T) {
	for text, want := range map[string][]string{
		"a:\n\tb: 1\n":                                 {`{"a" {"b" "1"}}`},
		"a: 1\n...\nb: 2\n...\n":                       {`{"a" "1"}`, `{"b" "2"}`},
		"--- |\n  declare void @f()\na: 1\n":           {`{"a" "1"}`},
		"a: { b: \n    - { c: 1 }\n    - { c: 2 } }\n": {`{"a" {"b" [{"c" "1"} {"c" "2"}]}}`},
	} {
		assert.Equal(t, want, outlines(t, text))
	}
}

func TestCommentsAreKept(t *testing.T) {
	const text = "# one\na: 'x # y' # two\nb: |\n  # text\n# three\n"
	var r Reader
	_, err := r.Read(text, Span{0, len(text)})
	require.Nil(t, err)
	var comments []string
	for _, c := range r.Comments {
		comments = append(comments, text[c.Start:c.End])
	}
	assert.Equal(t, []string{"# one", "# two", "# three"}, comments)
}
