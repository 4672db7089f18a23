package upgrade

import (
	"strings"

	"github.com/mirrun/mirrun/internal/machine/renamed"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/mir"
)

func (u *upgrader) function(root *miryaml.Node) {
	u.keys(root)
	name, body := root.Item("name"), root.Item("body")
	if name == nil || body == nil || body.Kind != miryaml.Literal {
		return
	}
	seen := u.body(name.Value, body)
	if seen.oldInstrRef && root.Item("debugInstrRef") == nil {
		u.edits = append(u.edits, u.keyBefore(root, body, "debugInstrRef: true"))
	}
	if seen.callFrame && !u.meantToFail {
		u.adjustsStack(root, name.Value)
	}
}

// keys upgrades n and all that it holds.
func (u *upgrader) keys(n *miryaml.Node) {
	if n.Key != "" && strings.HasPrefix(u.text[n.KeyOffset:], n.Key) {
		u.rename(renamed.HeaderKey, n.KeyOffset, n.Key)
	}
	switch {
	case n.Kind != miryaml.Scalar:
		for item := range n.Items() {
			u.keys(item)
		}
	case isPointKey(n.Key) && n.Value == "":
		u.replace(n.Offset, n.End, "[]")
	case isPointKey(n.Key) && !n.IsNull():
		u.replace(n.Offset, n.End, "[ { point: '"+strings.ReplaceAll(n.Value, "'", "''")+"' } ]")
	case !strings.HasPrefix(u.text[n.ValueOffset():], n.Value) || n.Key == "name":
	case n.Key == "class":
		u.rename(renamed.Class, n.ValueOffset(), n.Value)
	case strings.HasPrefix(n.Value, "$"):
		u.rename(renamed.Register, n.ValueOffset()+1, n.Value[1:])
	}
}

// isPointKey reports whether key had one block up to LLVM 21, and now has a list.
func isPointKey(key string) bool { return key == "savePoint" || key == "restorePoint" }

// adjustsStack says in the header that the function sets up call frames. Up to LLVM 18
// frame lowering found that out. Now selection does, so in SSA form it may be yet to come.
func (u *upgrader) adjustsStack(root *miryaml.Node, function string) {
	const entry = "adjustsStack: true"
	var e mir.Edit
	switch frame := root.Item("frameInfo"); {
	case frame == nil:
		e = u.keyBefore(root, root.Item("body"), "frameInfo: { "+entry+" }")
	case frame.Kind == miryaml.Map && frame.Len == 0:
		e = replacement(frame.Offset, frame.End, "{ "+entry+" }")
	case frame.Kind != miryaml.Map:
		return
	case frame.Item("adjustsStack") == nil:
		e = u.keyBefore(frame, frame.First, entry)
	case frame.Item("adjustsStack").Value != "false":
		return
	default:
		value, point := frame.Item("adjustsStack"), frame.Item("savePoint")
		e = replacement(value.Offset, value.End, "true")
		if point != nil && point.Kind == miryaml.Scalar && frame.Item("isCalleeSavedInfoValid") == nil { // as llc 18 and older print it
			u.edits = append(u.edits, e)
			return
		}
	}
	u.unlessSSA[function] = []mir.Edit{e}
}

// keyBefore returns the edit that puts entry into a mapping, before its entry next.
func (u *upgrader) keyBefore(mapping, next *miryaml.Node, entry string) mir.Edit {
	at := next.KeyOffset
	if mapping.Flow {
		return replacement(at, at, entry+", ")
	}
	return replacement(at, at, entry+"\n"+u.text[strings.LastIndexByte(u.text[:at], '\n')+1:at])
}
