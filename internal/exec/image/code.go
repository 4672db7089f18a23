package image

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"strconv"

	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/mir"
)

// ErrNoAddress is for an operand of a kind that has none.
var ErrNoAddress = errors.New("it has no address")

// code has addresses of its own, which are handed out as they are asked for.
type code struct {
	places    map[uint64]Place
	addresses map[Place]uint64
}

// A Place is a function, by name, or else a block.
type Place struct {
	Name  string
	Block *mir.Block
}

// CodeAddress returns the address of a place. On LLVM's machines it follows from the
// name, so that it is the same before and after a pass.
func (p *Image) CodeAddress(at Place) (uint64, error) {
	if p.addresses[at] != 0 {
		return p.addresses[at], nil
	}
	address := uint64(len(p.places)+1) * uint64(p.Word/8)
	if !p.small {
		hash := fnv.New32a()
		if fmt.Fprint(hash, at.Name); at.Block != nil {
			fmt.Fprint(hash, at.Block.Function().Name, at.Block.IRAddressTaken, at.Block.IRBlock)
			if !at.Block.IRAddressTaken.Present {
				fmt.Fprint(hash, at.Block.Number)
			}
		}
		for address = codeStart + uint64(hash.Sum32())%(tableStart-codeStart)&^15; p.places[address] != (Place{}); address += 16 {
		}
	} else if address > micro.Ones(p.Word) {
		return 0, fmt.Errorf("more addresses of code are taken than %d bits tell apart", p.Word)
	}
	p.places[address], p.addresses[at] = at, address
	return address, nil
}

// PlaceAt returns the zero Place if no code has the address.
func (p *Image) PlaceAt(address uint64) Place { return p.places[address] }

// Body returns the function of that name, or nil if the module has no code for it.
func (p *Image) Body(name string) *mir.Function { return p.functions[name] }

func (p *Image) blockAddress(function, block mir.IRName) (uint64, error) {
	if f := p.functions[function.Name]; f != nil {
		for _, named := range []func(*mir.Block) mir.Optional[mir.IRName]{
			func(b *mir.Block) mir.Optional[mir.IRName] { return b.IRAddressTaken },
			func(b *mir.Block) mir.Optional[mir.IRName] { return b.IRBlock },
		} {
			for b := range f.Blocks() {
				if named(b) == mir.Some(block) {
					return p.CodeAddress(Place{Block: b})
				}
			}
		}
	}
	return 0, fmt.Errorf("no block of '%s' stands for %%ir-block.%s", function.Name, cmp.Or(block.Name, strconv.Itoa(block.Number)))
}

// EntrySize returns the bytes of an entry of f's jump tables. RISC-V's own kind is an address of 32 bits.
func (p *Image) EntrySize(f *mir.Function) int {
	if kind := f.JumpTables.Kind; kind == mir.LabelDifference32Entries || kind == mir.Custom32Entries || kind == mir.GPRel32Entries {
		return 4
	}
	return p.Word / 8
}

func (p *Image) jumpTable(f *mir.Function, t *mir.JumpTable) *Object {
	kind, size := f.JumpTables.Kind, p.EntrySize(f)
	o := &Object{Name: "%jump-table." + strconv.Itoa(t.ID), Size: uint64(size * len(t.Blocks)), align: uint64(size), IsConstant: true}
	o.entries = func() error {
		room := p.Constants.Define(o.Address, o.Size, true)
		for i, b := range t.Blocks {
			address, err := p.CodeAddress(Place{Block: b})
			if err != nil {
				return err
			} else if kind == mir.LabelDifference32Entries || kind == mir.LabelDifference64Entries {
				address -= o.Address
			}
			p.put(room[i*size:][:size], address)
		}
		return nil
	}
	return o
}

// holdAddress makes o a word with a symbol's address, as the large code model has among its constants.
func (p *Image) holdAddress(o *Object, symbol mir.ExternalSymbol) {
	o.Size, o.align = uint64(p.Word/8), max(o.align, uint64(p.Word/8))
	o.entries = func() error {
		address, err := p.Address(symbol)
		p.put(p.Constants.Define(o.Address, o.Size, true), address)
		return err
	}
}
