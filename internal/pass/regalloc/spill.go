package regalloc

// split takes apart a piece that can neither find a register nor evict for one.
func (a *allocator) split(p *piece) {
	switch {
	case !a.isLocal(p) && a.splitRegion(p):
	case len(p.parts) > 1 || !a.isLocal(p) || len(p.served) == 0 || trimmed(p.served) != p.parts[0]:
		var own []mention
		for rest, i := p.served, 0; i < len(p.parts) && len(rest) > 0; i++ {
			own, rest = cutMentions(rest, p.parts[i])
			a.serve(p.value, own)
		}
	case len(p.served) == 1:
		a.spill(p.value, p.served[0])
	default:
		at := a.widestGap(p.served)
		a.serve(p.value, p.served[:at])
		a.serve(p.value, p.served[at:])
	}
}

// reconsider queues what is left of a piece, unless nothing there needs a register.
func (a *allocator) reconsider(p *piece) {
	if len(p.served) == 1 && p.served[0].writes && p.recipe != nil {
		a.spill(p.value, p.served[0])
	} else if len(p.served) > 0 {
		a.enqueue(p)
	}
}

func trimmed(mentions []mention) segment {
	return segment{mentions[0].span().start, mentions[len(mentions)-1].span().end}
}

// maxFolded is how many reads in a row are left in memory, rather than share one reload.
const maxFolded = 2

// serve makes a piece for mentions that follow each other in a block, or leaves them to memory.
func (a *allocator) serve(v *value, mentions []mention) {
	if len(mentions) == 0 {
		return
	}
	// No move may go among the instructions that end a block.
	if last := a.lastGapOf(v, a.blockAt(mentions[0].gap)); len(mentions) == 1 || a.costFromMemory(v, mentions) < 1 && mentions[len(mentions)-1].gap <= last && !writes(mentions) {
		for _, m := range mentions {
			a.spill(v, m)
		}
		return
	}
	a.enqueue(a.newPiece(v, []segment{a.reaching(v, trimmed(mentions))}, mentions))
}

// reaching starts s no later than the last gap at which a reload may go.
func (a *allocator) reaching(v *value, s segment) segment {
	if s.start == s.start.gap() {
		s.start = min(s.start, a.blockAt(s.start).lastGap)
	}
	return s
}

// widestGap returns the index of the mention that the longest wait comes before. A call
// makes any wait long, and of equal ones the middle is taken.
func (a *allocator) widestGap(mentions []mention) (at int) {
	widest := 0.0
	for i := 1; i < len(mentions); i++ {
		wait := segment{mentions[i-1].gap + atWork, mentions[i].gap}
		width := float64(mentions[i].gap-mentions[i-1].gap) * (1 + float64(min(i, len(mentions)-i))/float64(len(mentions)))
		if a.occupancy.hasCall(wait) {
			width *= 1000
		}
		if width > widest {
			at, widest = i, width
		}
	}
	return at
}

// spill serves one mention of a value that is in memory around it.
func (a *allocator) spill(v *value, m mention) {
	in := a.instrAt(m.gap)
	switch {
	case v.recipe != nil && m.writes:
		v.inMemory = append(v.inMemory, m)
	case v.recipe == nil && a.fold(v, in):
		v.inMemory = append(v.inMemory, m)
	case m.writes && m.gap >= a.blockAt(m.gap).lastGap:
		a.fail(a.f.Unsupportedf(in.Pos, "regalloc does not handle spilling %s, which a terminator defines", a.f.RegName(v.reg)))
	default:
		p := a.newPiece(v, []segment{a.reaching(v, m.span())}, []mention{m})
		p.isFinal = true
		a.enqueue(p)
	}
}
