package fppromote

// This file keeps debug info valid. Two functions may not share a
// DISubprogram, so a clone gets a copy of it and of all that leads to it:
// scopes, variables, locations and loops.

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/llvmir/ir"
)

var (
	// Both patterns match strings too, so that nothing is found inside one.
	referencePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|![0-9]+`) })
	fieldPattern     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|(\w+): *("[^"]*"|[!\w]+)`) })
)

type debugInfo struct {
	module    *ir.Module
	text      map[string]string   // of each node, by its name
	users     map[string][]string // the nodes that name each
	next      int                 // the first free number
	wideTypes map[string]string   // "" for a type that has no wide form
}

func newDebugInfo(m *ir.Module) *debugInfo {
	d := &debugInfo{module: m, text: map[string]string{}, users: map[string][]string{}, wideTypes: map[string]string{}}
	for _, node := range m.Metadata {
		n, err := strconv.Atoi(node.Name[1:])
		if err != nil {
			continue
		}
		d.text[node.Name], d.next = node.Text, max(d.next, n+1)
		for _, name := range referencePattern().FindAllString(node.Text, -1) {
			d.users[name] = append(d.users[name], node.Name)
		}
	}
	return d
}

func (d *debugInfo) add(text string) *ir.MetadataNode {
	node := &ir.MetadataNode{Name: fmt.Sprint("!", d.next), Text: text}
	d.next++
	d.module.Metadata, d.text[node.Name] = append(d.module.Metadata, node), text
	return node
}

// kind returns the kind of a node, such as "!DILocation".
func (d *debugInfo) kind(name string) string {
	kind, _, _ := strings.Cut(strings.TrimPrefix(d.text[name], "distinct "), "(")
	return kind
}

// collectUsers adds to owned a node and what leads to it, short of what belongs to others.
func (d *debugInfo) collectUsers(name string, owned map[string]bool) {
	owned[name] = true
	for _, user := range d.users[name] {
		kind := d.kind(user)
		if !owned[user] && kind != "!DICompileUnit" && kind != "!DISubprogram" && kind != "!DIGlobalVariable" {
			d.collectUsers(user, owned)
		}
	}
}

// separate gives a clone its own copy of the metadata that belongs to one function.
func (d *debugInfo) separate(clone *ir.Function) {
	owned, copies := map[string]bool{}, map[string]string{}
	for _, a := range clone.Attachments {
		if a.Kind == "!dbg" {
			d.collectUsers(a.Node, owned)
		}
	}
	var rewrite func(text string) string
	rewrite = func(text string) string {
		return referencePattern().ReplaceAllStringFunc(text, func(name string) string {
			if !owned[name] && d.kind(name) != "!DIAssignID" {
				return name
			}
			if copies[name] == "" {
				node := d.add("")
				copies[name] = node.Name
				node.Text = rewrite(d.text[name])
				d.text[node.Name] = node.Text
			}
			return copies[name]
		})
	}
	rewriteAll := func(list []ir.Attachment) {
		for i := range list {
			list[i].Node = rewrite(list[i].Node)
		}
	}
	rewriteAll(clone.Attachments)
	for instr := range clone.Instrs() {
		rewriteAll(instr.Attachments)
		for _, operand := range instr.Operands {
			if arg, ok := operand.(*ir.Metadata); ok {
				arg.Node = rewrite(arg.Node)
			}
		}
		for _, record := range instr.Debug {
			for _, arg := range record.Args {
				arg.Node = rewrite(arg.Node)
			}
		}
	}
}

// field cuts the text of a node around the value of a field, which is "" if there is none.
func field(text, key string) (before, value, after string) {
	for _, at := range fieldPattern().FindAllStringSubmatchIndex(text, -1) {
		if at[2] >= 0 && text[at[2]:at[3]] == key {
			return text[:at[4]], text[at[4]:at[5]], text[at[5]:]
		}
	}
	return text, "", ""
}

// widenVariable makes arg name a variable of long double, and reports whether it could.
func (d *debugInfo) widenVariable(arg *ir.Metadata) bool {
	before, old, after := field(d.text[arg.Node], "type")
	widened := d.wideType(old)
	if widened != "" {
		arg.Node = d.add(before + widened + after).Name
	}
	return widened != ""
}

func (d *debugInfo) wideType(name string) string {
	if _, ok := d.wideTypes[name]; !ok {
		d.wideTypes[name] = "" // ends a cycle
		d.wideTypes[name] = d.makeWideType(name)
	}
	return d.wideTypes[name]
}

func (d *debugInfo) makeWideType(name string) string {
	text := d.text[name]
	_, encoding, _ := field(text, "encoding")
	_, tag, _ := field(text, "tag")
	before, base, after := field(text, "baseType")
	switch {
	case encoding == "DW_ATE_float":
		return d.add(`!DIBasicType(name: "long double", size: 128, encoding: DW_ATE_float)`).Name
	case tag == "DW_TAG_typedef", tag == "DW_TAG_const_type", tag == "DW_TAG_volatile_type":
		return d.wideType(base)
	case tag == "DW_TAG_array_type" && d.wideType(base) != "":
		text = before + d.wideType(base) + after
		if before, size, after := field(text, "size"); size != "" {
			text = before + "0" + after // so that it follows from the elements
		}
		return d.add(text).Name
	}
	return ""
}
