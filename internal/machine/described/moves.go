package described

import (
	"iter"
	"slices"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/internal/machine/meaning"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// doing returns the smallest instruction that does nothing but "to = value" and takes
// the operands, which the two expressions refer to by index. It returns nil if there is
// none. The instruction may have the operands in any order.
func (m *Machine) doing(to, value *meaning.Expr, operands ...mir.Operand) *mir.Instr {
	return m.doingAll(meaning.Statements{{To: to, Value: value}}, operands...)
}

func (m *Machine) doingAll(does meaning.Statements, operands ...mir.Operand) *mir.Instr {
	return m.doingWith(func(*Variant, []int) bool { return true }, does, operands...)
}

// doingWith looks only at the variants that suit, given where each operand would go.
func (m *Machine) doingWith(suits func(v *Variant, places []int) bool, does meaning.Statements, operands ...mir.Operand) (best *mir.Instr) {
	for order := range permutations(len(operands)) {
		arranged := make([]mir.Operand, len(operands))
		for i, place := range order {
			arranged[place] = operands[i]
		}
		key := does.Map(func(e *meaning.Expr) *meaning.Expr {
			if e.Op == meaning.Operand {
				return meaning.OperandAt(order[e.N])
			}
			return nil
		})
		for _, v := range m.byMeaning[machinedesc.MeaningOf(key, nil)] {
			if in := m.Build(v, arranged...); in != nil && v.Selectable && suits(v, order) && (best == nil || v.Size < best.Op.Size) {
				best = in
			}
		}
	}
	return best
}

// permutations yields the orders of 0 to n-1, each good until the next.
func permutations(n int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if n == 0 {
			yield(nil)
			return
		}
		for shorter := range permutations(n - 1) {
			for at := n - 1; at >= 0; at-- {
				if !yield(slices.Insert(slices.Clone(shorter), at, n-1)) {
					return
				}
			}
		}
	}
}

func operand(i int) *meaning.Expr { return meaning.OperandAt(i) }

// binary returns the instruction for "to = a op b", or nil.
func (m *Machine) binary(op meaning.Op, to mir.Reg, a, b mir.Operand) *mir.Instr {
	return m.doing(operand(0), meaning.New(op, operand(1), operand(2)), mir.Def(to), a, b)
}

// move keeps as many bits as both registers have.
func (m *Machine) move(to mir.Reg, from mir.Operand) *mir.Instr {
	bits := m.WordBits
	if from.IsReg() {
		bits = min(m.bitsIn(to), m.bitsIn(from.Reg))
	}
	keepsAll := func(v *Variant, _ []int) bool {
		return !slices.ContainsFunc(v.Operands, func(o machinedesc.Operand) bool { return o.Class != nil && o.Class.Bits < bits })
	}
	if in := m.doingWith(keepsAll, meaning.Statements{{To: operand(0), Value: operand(1)}}, mir.Def(to), from); in != nil || !from.IsReg() || bits > m.WordBits {
		return in
	}
	return m.binary(meaning.Add, to, from, mir.Imm(0))
}

// Copy is a move, or else an addition of 0.
func (m *Machine) Copy(at *mir.Instr, dst, src mir.Operand) ([]*mir.Instr, error) {
	if in := m.move(dst.Reg, mir.Use(src.Reg).With(src.Flags&mir.Killed)); in != nil {
		return []*mir.Instr{in}, nil
	}
	f := at.Block().Function()
	return nil, f.Unsupportedf(at.Pos, "no instruction of %s copies %s to %s", m.Description.Name, f.RegName(src.Reg), f.RegName(dst.Reg))
}

func (m *Machine) Addressing() backend.Addressing {
	return backend.Addressing{Plain: []mir.Operand{{}, mir.Imm(0)}, Offset: 1}
}

// Transfer moves all of a register.
func (m *Machine) Transfer(reg mir.Operand, class *targets.Class, address []mir.Operand, _ uint64) *mir.Instr {
	return m.transfer(reg, class, address, m.BitsOf(class))
}

func (m *Machine) transfer(reg mir.Operand, class *targets.Class, address []mir.Operand, bits int) *mir.Instr {
	// A virtual register fits any class, so a member of its own stands in for it.
	member := reg
	if order := m.AllocationOrder(class); reg.Reg.IsVirtual() {
		member.Reg = order[0]
	}
	word := &meaning.Expr{Op: meaning.Memory, N: int64(bits / 8), Args: []*meaning.Expr{meaning.New(meaning.Add, operand(1), operand(2))}}
	to, value := word, operand(0)
	if reg.IsDef() {
		to, value = value, to
	}
	base := address[0]
	if base.Reg.IsVirtual() || base.StackObject() != nil {
		base = mir.Use(m.General().Regs[0])
	}
	in := m.doingWith(func(v *Variant, places []int) bool {
		own := v.Operands[places[0]].Class
		return own != nil && own.Bits == bits && (!reg.Reg.IsVirtual() || !v.IsTyped || m.Class(own.Name).HasSubClass(class))
	}, meaning.Statements{{To: to, Value: value}}, member, base, address[1])
	if in != nil {
		access, _ := m.PlainAccess(in)
		in.Operands[access.Value], in.Operands[access.Address] = reg, address[0]
	}
	return in
}

func (m *Machine) Spill(f *mir.Function, src mir.Operand, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return backend.SlotTransfer(m, f, src, class, slot, 1)
}

func (m *Machine) Reload(f *mir.Function, dst mir.Reg, class *targets.Class, slot *mir.StackObject) (*mir.Instr, error) {
	return backend.SlotTransfer(m, f, mir.Def(dst), class, slot, 1)
}

func (m *Machine) SlotAccess(in *mir.Instr) (backend.SlotAccess, bool) {
	return backend.SlotAccessOf(m, in)
}

// PlainAccess recognizes a load or store of a whole register.
func (m *Machine) PlainAccess(in *mir.Instr) (access backend.PlainAccess, ok bool) {
	v := m.VariantOf(in)
	if v == nil || len(v.Does) != 1 || v.Does[0].Action != meaning.Assign || v.Writes != nil {
		return access, false
	}
	memory, value := v.Does[0].Value, v.Does[0].To
	if access.IsStore = value.Op == meaning.Memory; access.IsStore {
		memory, value = value, memory
	}
	if memory.Op != meaning.Memory || value.Op != meaning.Operand || v.Operands[value.N].Kind != machinedesc.RegisterOperand {
		return access, false
	}
	access.Address, ok = baseOf(v, memory.Args[0])
	access.Value, access.Bytes = int(value.N), int(memory.N)
	return access, ok && 8*access.Bytes == v.Operands[value.N].Class.Bits
}

// wordAddress returns the index of the base, if e is the word at a base and an offset.
func (m *Machine) wordAddress(v *Variant, e *meaning.Expr) (int, bool) {
	if e.Op != meaning.Memory || e.N != m.WordBytes() {
		return 0, false
	}
	return baseOf(v, e.Args[0])
}

// baseOf returns i if e adds the register operand i to the immediate that follows it.
func baseOf(v *Variant, e *meaning.Expr) (int, bool) {
	if e.Op != meaning.Add || e.Args[0].Op != meaning.Operand || e.Args[1].Op != meaning.Operand {
		return 0, false
	}
	i, j := min(e.Args[0].N, e.Args[1].N), max(e.Args[0].N, e.Args[1].N)
	return int(i), j == i+1 && v.Operands[i].Kind == machinedesc.RegisterOperand && v.Operands[j].Kind == machinedesc.ImmediateOperand
}

// Expand replaces a pseudo that the description expands.
func (m *Machine) Expand(in *mir.Instr) (bool, error) {
	v := m.VariantOf(in)
	if v == nil || v.Expansion == nil {
		return false, nil
	}
	var steps []*mir.Instr
	for _, step := range v.Expansion {
		op, operands := m.Opcode(step.Name), make([]mir.Operand, len(step.Operands))
		for i, from := range step.Operands {
			if operands[i] = in.Operands[from]; operands[i].IsReg() {
				operands[i].Flags = 0
				operands[i].Set(mir.Define, i < op.NumDefs)
			}
		}
		built := mir.NewInstr(op, operands...).At(in)
		if built.Flags = in.Flags &^ mir.Bundled; op.Has(targets.MayLoad | targets.MayStore) {
			built.Mem = slices.Clone(in.Mem)
		}
		steps = append(steps, built)
	}
	in.Replace(steps...)
	return true, nil
}

// Jump returns nil if the machine has no unconditional branch.
func (m *Machine) Jump(to *mir.Block) *mir.Instr {
	return m.doingAll(meaning.Statements{{Action: meaning.Jump, Value: operand(0)}}, mir.Ref(to))
}
