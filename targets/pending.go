package targets

import "errors"

type Spec struct{ Triple, Arch, CPU, Features, File string }
type Target struct{}
type Triple struct{ Arch, Vendor, OS, Env string }
type Reg uint32
type Unit uint32
type SubIndex uint16

const NoReg Reg = 0

func VirtualReg(index int) Reg { return Reg(index) | 1<<31 }
func (r Reg) IsVirtual() bool  { return r>>31 != 0 }
func (r Reg) IsPhysical() bool { return r != 0 && r>>31 == 0 }
func (r Reg) Index() int       { return int(r &^ (1 << 31)) }

type Class struct {
	ID          int
	Name        string
	Regs        []Reg
	Allocatable bool
}
type Bank struct {
	ID   int
	Name string
}
type RegMask struct{ Name string }
type NamedValue struct {
	Name  string
	Value uint32
}
type MemoryForm struct {
	Register, Memory                          *Opcode
	Operand                                   int
	Load, Store, TwoAddress, NoFold, NoUnfold bool
	Align                                     int
}

func New(Spec) (*Target, error)                                                 { return nil, errors.New("no target data yet") }
func Names() []string                                                           { return nil }
func (Triple) String() string                                                   { panic("pending") }
func (Triple) IsWindows() bool                                                  { panic("pending") }
func (Triple) IsDarwin() bool                                                   { panic("pending") }
func (*Class) Contains(Reg) bool                                                { panic("pending") }
func (*Class) HasSubClass(*Class) bool                                          { panic("pending") }
func (*Bank) Covers(*Class) bool                                                { panic("pending") }
func (*RegMask) Preserves(Reg) bool                                             { panic("pending") }
func (*Target) Name() string                                                    { panic("pending") }
func (*Target) Triple() Triple                                                  { panic("pending") }
func (*Target) CPU() string                                                     { panic("pending") }
func (*Target) HasFeature(string) bool                                          { panic("pending") }
func (*Target) Subtarget(cpu, features string) *Target                          { panic("pending") }
func (*Target) DataLayout() string                                              { panic("pending") }
func (*Target) PointerBits() int                                                { panic("pending") }
func (*Target) FunctionAlignment() uint64                                       { panic("pending") }
func (*Target) StackAlignment() uint64                                          { panic("pending") }
func (*Target) Reg(string) (Reg, bool)                                          { panic("pending") }
func (*Target) RegName(Reg) string                                              { panic("pending") }
func (*Target) NumRegs() int                                                    { panic("pending") }
func (*Target) Units(Reg) []Unit                                                { panic("pending") }
func (*Target) NumUnits() int                                                   { panic("pending") }
func (*Target) SubRegs(Reg) []Reg                                               { panic("pending") }
func (*Target) SuperRegs(Reg) []Reg                                             { panic("pending") }
func (*Target) Overlap(a, b Reg) bool                                           { panic("pending") }
func (*Target) SubReg(Reg, SubIndex) Reg                                        { panic("pending") }
func (*Target) RegBits(Reg) int                                                 { panic("pending") }
func (*Target) DwarfNumber(Reg) (int, bool)                                     { panic("pending") }
func (*Target) DwarfReg(int) (Reg, bool)                                        { panic("pending") }
func (*Target) IsConstant(Reg) bool                                             { panic("pending") }
func (*Target) Reserved(Reg) bool                                               { panic("pending") }
func (*Target) MayBeReserved(Reg) bool                                          { panic("pending") }
func (*Target) SubIndex(string) (SubIndex, bool)                                { panic("pending") }
func (*Target) NumSubIndices() int                                              { panic("pending") }
func (*Target) SubIndexName(SubIndex) string                                    { panic("pending") }
func (*Target) SubIndexRange(SubIndex) (offset, bits int)                       { panic("pending") }
func (*Target) SubIndexLanes(SubIndex) uint64                                   { panic("pending") }
func (*Target) Compose(a, b SubIndex) SubIndex                                  { panic("pending") }
func (*Target) Class(string) *Class                                             { panic("pending") }
func (*Target) Classes() []*Class                                               { panic("pending") }
func (*Target) ClassBits(*Class) int                                            { panic("pending") }
func (*Target) SpillSize(*Class) (size, align int)                              { panic("pending") }
func (*Target) AllocationOrder(*Class) []Reg                                    { panic("pending") }
func (*Target) CommonSubClass(a, b *Class) *Class                               { panic("pending") }
func (*Target) SubClassWith(*Class, SubIndex) *Class                            { panic("pending") }
func (*Target) MatchingSuperClass(a, b *Class, i SubIndex) *Class               { panic("pending") }
func (*Target) LargestLegalSuperClass(*Class) *Class                            { panic("pending") }
func (*Target) Bank(string) *Bank                                               { panic("pending") }
func (*Target) Banks() []*Bank                                                  { panic("pending") }
func (*Target) BankBits(*Bank) int                                              { panic("pending") }
func (*Target) Opcode(string) *Opcode                                           { panic("pending") }
func (*Target) OpcodeByID(OpcodeID) *Opcode                                     { panic("pending") }
func (*Target) Pseudo(Pseudo) *Opcode                                           { panic("pending") }
func (*Target) NumOpcodes() int                                                 { panic("pending") }
func (*Target) OpcodeName(OpcodeID) string                                      { panic("pending") }
func (*Target) ReturnOpcode() *Opcode                                           { panic("pending") }
func (*Target) OperandClass(*Opcode, int) *Class                                { panic("pending") }
func (*Target) RegMask(string) *RegMask                                         { panic("pending") }
func (*Target) RegMasks() []*RegMask                                            { panic("pending") }
func (*Target) NewRegMask([]Reg) *RegMask                                       { panic("pending") }
func (*Target) OperandFlags() (direct, bitmask []NamedValue, directMask uint32) { panic("pending") }
func (*Target) MemFlags() []NamedValue                                          { panic("pending") }
func (*Target) TargetIndices() []NamedValue                                     { panic("pending") }
func (*Target) MemoryForms(*Opcode) []MemoryForm                                { panic("pending") }
func (*Target) RegisterForm(*Opcode) (MemoryForm, bool)                         { panic("pending") }
func (*Target) CommutableOperands(*Opcode) (i, j int, ok bool)                  { panic("pending") }
