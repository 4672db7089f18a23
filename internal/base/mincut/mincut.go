// Package mincut chooses yes or no for each of some nodes, at the least total cost. A
// cost depends on one node, or on two in a way that favours their agreeing. That makes it
// a minimum cut, which Dinic's algorithm finds.
package mincut

import "slices"

// Never is a cost that no choice should pay.
const Never = 1e30

// A Problem is the costs so far. The zero Problem has no nodes.
type Problem struct {
	extra []float64 // by node: what yes costs more than no
	first []int32   // by node: its first arc, or -1
	arcs  []arc     // in pairs, each the reverse of the other
	level []int32   // by node: its distance from those that want yes, or -1
	next  []int32
	queue []int32
}

type arc struct {
	to, next int32
	room     float64
}

// Reset starts again with n nodes.
func (p *Problem) Reset(n int) {
	p.extra, p.first, p.arcs = slices.Grow(p.extra[:0], n)[:n], slices.Grow(p.first[:0], n)[:n], p.arcs[:0]
	p.level = slices.Grow(p.level[:0], n)[:n]
	for i := range n {
		p.extra[i], p.first[i] = 0, -1
	}
}

// Add adds what each answer for x costs.
func (p *Problem) Add(x int, no, yes float64) { p.extra[x] += yes - no }

// AddSplit adds a cost that is paid if x is yes and y is no.
func (p *Problem) AddSplit(x, y int, cost float64) {
	if x != y && cost > 0 {
		p.arcs = append(p.arcs, arc{int32(y), p.first[x], cost}, arc{int32(x), p.first[y], 0})
		p.first[x], p.first[y] = int32(len(p.arcs)-2), int32(len(p.arcs)-1)
	}
}

// AddPair adds cost[x's answer][y's answer], with 1 for yes.
func (p *Problem) AddPair(x, y int, cost [2][2]float64) {
	p.Add(x, cost[0][0], cost[1][0])
	p.Add(y, cost[1][0], cost[1][1])
	p.AddSplit(y, x, cost[0][1]+cost[1][0]-cost[0][0]-cost[1][1])
}

// Yes gives the answer for x, after Solve. Where it makes no difference, that is no.
func (p *Problem) Yes(x int) bool { return p.level[x] >= 0 }

const epsilon = 1e-9

// Solve sends flow from the nodes that want yes to those that want no, until none gets through.
func (p *Problem) Solve() {
	for p.search() {
		p.next = append(p.next[:0], p.first...)
		for x, extra := range p.extra {
			if extra < -epsilon {
				p.extra[x] += p.push(int32(x), -extra)
			}
		}
	}
}

// search finds the levels, and reports whether it reached a node that wants no.
func (p *Problem) search() (reached bool) {
	p.queue = p.queue[:0]
	for x, extra := range p.extra {
		if p.level[x] = -1; extra < -epsilon {
			p.level[x], p.queue = 0, append(p.queue, int32(x))
		}
	}
	for i := 0; i < len(p.queue); i++ {
		x := p.queue[i]
		reached = reached || p.extra[x] > epsilon
		for a := p.first[x]; a >= 0; a = p.arcs[a].next {
			if y := p.arcs[a].to; p.level[y] < 0 && p.arcs[a].room > epsilon {
				p.level[y], p.queue = p.level[x]+1, append(p.queue, y)
			}
		}
	}
	return reached
}

// push sends up to limit on from x, and returns how much arrived.
func (p *Problem) push(x int32, limit float64) (sent float64) {
	if p.extra[x] > 0 {
		sent = min(limit, p.extra[x])
		p.extra[x] -= sent
	}
	for ; p.next[x] >= 0 && limit-sent > epsilon; p.next[x] = p.arcs[p.next[x]].next {
		if a := p.next[x]; p.level[p.arcs[a].to] == p.level[x]+1 && p.arcs[a].room > epsilon {
			amount := p.push(p.arcs[a].to, min(limit-sent, p.arcs[a].room))
			p.arcs[a].room -= amount
			p.arcs[a^1].room += amount
			if sent += amount; limit-sent <= epsilon {
				break
			}
		}
	}
	return sent
}
