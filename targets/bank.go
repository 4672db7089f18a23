package targets

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/mirrun/mirrun/internal/machine/targetdata"
)

// A Bank is a GlobalISel register bank: a family of register classes.
type Bank struct {
	ID   int    // LLVM's number
	Name string // as MIR spells it, in lower case

	classes *bitset.BitSet
}

func (m *machine) decodeBank(id int) Bank {
	return Bank{id, m.banks.of(id), targetdata.SetOf(m.source.Members(targetdata.Banks, id))}
}

// Covers reports whether c belongs to the bank.
func (b *Bank) Covers(c *Class) bool { return b.classes.Test(uint(c.ID)) }

// Bank finds a bank by its name in MIR. It returns nil if there is none.
func (t *Target) Bank(name string) *Bank { return t.bank.at(t.banks.find(name)) }

// Banks returns every bank, by ID.
func (t *Target) Banks() []*Bank { return t.bank.all() }

// BankBits returns the size of the largest register in b.
func (t *Target) BankBits(b *Bank) int { return nth(t.bankBits(), b.ID) }
