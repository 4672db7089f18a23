// The instruction tables that all subtargets of a machine share.
#pragma once

#include "isolate.h"
#include "subtarget.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

// In the order of the bits of targets.OpcodeFlags. The two call-frame bits follow.
constexpr MCID::Flag OpcodeFlags[] = {
    MCID::PreISelOpcode, MCID::Variadic, MCID::VariadicOpsAreDefs, MCID::HasOptionalDef,
    MCID::Pseudo, MCID::Meta, MCID::Return, MCID::EHScopeReturn, MCID::Call, MCID::Barrier,
    MCID::Terminator, MCID::Branch, MCID::IndirectBranch, MCID::Compare, MCID::MoveImm,
    MCID::MoveReg, MCID::DelaySlot, MCID::FoldableAsLoad, MCID::MayLoad, MCID::MayStore,
    MCID::MayRaiseFPException, MCID::Predicable, MCID::NotDuplicable, MCID::UnmodeledSideEffects,
    MCID::Commutable, MCID::Rematerializable, MCID::CheapAsAMove, MCID::Convergent, MCID::Trap};

// The opcodes that open and close a call frame in some subtarget.
struct CallFrameOpcodes {
  std::set<std::string> Setup, Destroy;
};

inline uint64_t flagsOf(const MCInstrDesc &Desc, const CallFrameOpcodes &Frame) {
  uint64_t Flags = Frame.Setup.count(text(Desc.Opcode)) | Frame.Destroy.count(text(Desc.Opcode)) << 1;
  for (MCID::Flag Flag : reverse(OpcodeFlags))
    Flags = Flags << 1 | (Desc.getFlags() >> Flag & 1);
  return Flags;
}

inline List operandsOf(const MCInstrDesc &Desc) {
  List L;
  for (auto [I, Op] : enumerate(Desc.operands())) {
    bool Early = Desc.getOperandConstraint(I, MCOI::EARLY_CLOBBER) >= 0;
    int Flags = isModal(Op) | Op.isPredicate() << 1 | Op.isOptionalDef() << 2 | Early << 3;
    L.insert(L.end(), {Op.OperandType, Op.RegClass, Flags, Desc.getOperandConstraint(I, MCOI::TIED_TO)});
  }
  return L;
}

inline void dumpOpcodes(Dump &D, const TargetInstrInfo &TII, const CallFrameOpcodes &Frame) {
  for (unsigned I = 0; I < TII.getNumOpcodes(); ++I) {
    const MCInstrDesc &Desc = TII.get(I);
    D.entry("op", TII.getName(I).str(),
            D.group(hex(flagsOf(Desc, Frame)), hex(Desc.TSFlags), Desc.getSize(), Desc.getNumDefs(),
                    operandsOf(Desc), listOf(Desc.implicit_uses()), listOf(Desc.implicit_defs())));
  }
}

inline void dumpNamedValues(Dump &D, const TargetInstrInfo &TII) {
  auto Add = [&](const char *Kind, auto Values) {
    std::vector<std::string> Pairs;
    for (auto [Value, Name] : Values)
      Pairs.push_back(std::string(Name) + "=" + text(unsigned(Value)));
    D.row("values", Kind, join(Pairs, ","));
  };
  Add("direct", TII.getSerializableDirectMachineOperandTargetFlags());
  Add("bitmask", TII.getSerializableBitmaskMachineOperandTargetFlags());
  Add("memory", TII.getSerializableMachineMemOperandTargetFlags());
  Add("index", TII.getSerializableTargetIndices());
  D.row("direct-mask", hex(TII.decomposeMachineOperandsTargetFlags(~0u).first));
}

// Has LLVM commute a scratch instruction whose immediates count up from Imm.
// Returns the two operands if swapping them was the only change.
inline List commutedOperands(Subtarget &S, const MCInstrDesc &Desc, int64_t Imm) {
  MachineInstrBuilder MI = BuildMI(&S.MF.front(), DebugLoc(), Desc);
  for (unsigned I = 0; I < Desc.getNumOperands(); ++I) {
    if (const TargetRegisterClass *RC = operandClass(S.MF, Desc, I))
      MI->addOperand(MachineOperand::CreateReg(S.MF.getRegInfo().createVirtualRegister(RC),
                                               I < Desc.getNumDefs()));
    else
      MI.addImm(Imm++);
  }
  std::vector<MachineOperand> Want(MI->operands_begin(), MI->operands_end());
  unsigned A = TargetInstrInfo::CommuteAnyOperandIndex, B = A;
  if (!S.TII.findCommutedOpIndices(*MI, A, B) || std::max(A, B) >= Desc.getNumOperands() ||
      !S.TII.commuteInstruction(*MI, false, A, B) || MI->getOpcode() != Desc.Opcode)
    return {};
  std::swap(Want[A], Want[B]);
  if (!equal(Want, MI->operands(), [](auto &X, auto &Y) { return X.isIdenticalTo(Y); }))
    return {};
  return {std::min(A, B), std::max(A, B)};
}

inline void dumpCommutable(Dump &D, Subtarget &S) {
  List Opcodes = those(S.TII.getNumOpcodes(), [&](unsigned I) { return S.TII.get(I).isCommutable(); });
  auto Ask = [&](size_t I) -> std::string {
    const MCInstrDesc &Desc = S.TII.get(Opcodes[I]);
    if (Desc.isPreISelOpcode())
      return text(List{Desc.getNumDefs(), Desc.getNumDefs() + 1});
    List Pair = commutedOperands(S, Desc, 0);
    // A comparison commutes for some of its predicates only.
    for (int64_t Imm : {1, 2, 5})
      if (commutedOperands(S, Desc, Imm) != Pair)
        return "";
    return text(Pair);
  };
  askIsolated(Opcodes.size(), Ask, [&](size_t I, StringRef Pair) {
    if (!Pair.empty())
      D.row("commute", Opcodes[I], Pair);
  });
}
