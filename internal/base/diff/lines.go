package diff

// An Edit replaces the lines old[OldStart:OldEnd] with new[NewStart:NewEnd].
type Edit struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Lines returns the edits that make new of old, in order.
func Lines(old, new []string) []Edit {
	var edits []Edit
	for _, c := range changes(old, new) {
		edits = append(edits, Edit{c.old.start, c.old.end, c.new.start, c.new.end})
	}
	return edits
}
