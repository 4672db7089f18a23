package mir

// A MemOperand describes one access to memory that an instruction makes.
type MemOperand struct {
	Flags     MemFlags
	Ordering  Ordering
	OnFailure Ordering // of a compare-and-exchange that fails
	Pos       Pos
	Type      Type   // no type if the size is unknown
	Base      Value  // nil if the address is unknown
	Offset    int64  // from Base
	BaseAlign uint64 // of Base, in bytes
	AddrSpace int    // 0 may also mean that of Base
	SyncScope string // "" for the whole system
	Notes     []MemNote
}

// Align returns the alignment of the accessed address, in bytes.
func (m *MemOperand) Align() uint64 {
	both := max(m.BaseAlign, 1) | uint64(m.Offset)
	return both & -both
}

// MemFlags says what an access does and what may be assumed of it. The bits from
// 1<<6 up are the target's own.
type MemFlags uint16

const (
	Load MemFlags = 1 << iota
	Store
	Volatile
	NonTemporal
	Dereferenceable
	Invariant
)

// Ordering is the atomic ordering of an access.
type Ordering uint8

const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcquireRelease
	SequentiallyConsistent
)

// A MemNote is metadata about an access.
type MemNote struct {
	Kind MemNoteKind
	Node Metadata
}

// MemNoteKind says what a MemNote tells.
type MemNoteKind uint8

const (
	TBAA MemNoteKind = iota
	AliasScope
	NoAlias
	NoAliasAddrSpace
	ValueRange
)
