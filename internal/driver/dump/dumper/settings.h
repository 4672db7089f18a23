// The facts that vary with triple, CPU and features, read from one subtarget.
#pragma once

#include "registers.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"

using Settings = std::map<std::string, std::string>;

// What a reader works out from the tables alone.
struct Baseline {
  explicit Baseline(const Subtarget &S) : SubClassWith(S.TRI.getNumRegClasses()) {
    for (unsigned Index = 0; Index < S.TRI.getNumSubRegIndices(); ++Index) {
      BitVector With = classesWith(S.TRI, Index);
      for (const TargetRegisterClass *RC : S.TRI.regclasses()) {
        BitVector Both = With;
        Both.clearBitsNotInMask(RC->getSubClassMask());
        SubClassWith[RC->getID()].push_back(Both.find_first());
      }
    }
    for (unsigned I = FirstModalOpcode; I < S.TII.getNumOpcodes(); ++I)
      for (const MCOperandInfo &Op : S.TII.get(I).operands())
        if (isModal(Op))
          ModalClasses = std::max(ModalClasses, Op.RegClass + 1);
  }

  std::vector<List> SubClassWith; // by class and index
  int ModalClasses = 0;           // how many classes depend on the hardware mode
};

// Functions that between them make a machine reserve the most and the least it ever does.
inline std::vector<MachineFunction *> demandingFunctions(Subtarget &S) {
  MachineFunction &Framed = S.function([](Function &F) {
    F.addFnAttr("frame-pointer", "all");
    F.addFnAttr("stackrealign");
    F.addFnAttr(Attribute::SpeculativeLoadHardening);
    F.addFnAttr("amdgpu-num-sgpr", "16");
    F.addFnAttr("amdgpu-num-vgpr", "1");
  });
  MachineFrameInfo &Frame = Framed.getFrameInfo();
  Frame.CreateVariableSizedObject(Align(1), nullptr);
  Frame.CreateStackObject(1 << 16, Align(256), false);
  Frame.setLocalFrameSize(1 << 16);
  Frame.setHasCalls(true);
  Frame.setAdjustsStack(true);
  Framed.setHasInlineAsm(true);
  // AArch64 keeps a frame pointer until the size of the call frames is known.
  MachineFunction &Leaf = S.function([](Function &) {});
  Leaf.getFrameInfo().setMaxCallFrameSize(0);
  std::vector<MachineFunction *> All = {&Framed, &Leaf};
  List Conventions = {CallingConv::GRAAL};
  if (S.TM->getTargetTriple().isAMDGCN())
    Conventions = {CallingConv::AMDGPU_KERNEL, CallingConv::AMDGPU_PS};
  // RV32E lacks the registers that Graal reserves, and aborts.
  if (S.TM->getTargetTriple().isRISCV() && S.ST.checkFeatures("+e"))
    Conventions = {};
  for (CallingConv::ID CC : Conventions)
    All.push_back(&S.function([&](Function &F) { F.setCallingConv(CC); }));
  return All;
}

inline void readReserved(Settings &Out, Subtarget &S) {
  BitVector Always = S.TRI.getReservedRegs(S.MF), Ever = Always;
  for (MachineFunction *MF : demandingFunctions(S)) {
    BitVector Reserved = S.TRI.getReservedRegs(*MF);
    Always &= Reserved;
    Ever |= Reserved;
  }
  Out["reserved"] = text(listOf(Always.set_bits()));
  Out["maybe-reserved"] = text(listOf(Ever.set_bits()));
}

inline void readDwarfNumbers(Settings &Out, const TargetRegisterInfo &TRI) {
  List Regs, Numbers, BackNumbers, BackRegs;
  for (unsigned R = 1; R < TRI.getNumRegs(); ++R)
    // NVPTX packs a register's name into 64 bits, which no CFI can hold.
    if (int64_t N = TRI.getDwarfRegNum(R, true); isUInt<31>(N)) {
      Regs.push_back(R);
      Numbers.push_back(N);
    }
  for (int64_t N : std::set(Numbers.begin(), Numbers.end()))
    if (auto R = TRI.getLLVMRegNum(N, true)) {
      BackNumbers.push_back(N);
      BackRegs.push_back(unsigned(*R));
    }
  // Keys, then values: side by side they would not form runs.
  append_range(Regs, Numbers);
  append_range(BackNumbers, BackRegs);
  Out["dwarf-numbers"] = text(Regs);
  Out["dwarf-regs"] = text(BackNumbers);
}

inline void readClasses(Settings &Out, const Subtarget &S, const Baseline &Base) {
  List Sizes, Exceptions;
  for (const TargetRegisterClass *RC : S.TRI.regclasses()) {
    Sizes.insert(Sizes.end(), {int64_t(S.TRI.getRegSizeInBits(*RC).getKnownMinValue()),
                               S.TRI.getSpillSize(*RC), int64_t(S.TRI.getSpillAlign(*RC).value() & UINT16_MAX)});
    if (auto Order = RC->getRawAllocationOrder(S.MF); Order != RC->getRegisters())
      Out["order." + text(RC->getID())] = text(listOf(Order));
    if (auto *Largest = S.TRI.getLargestLegalSuperClass(RC, S.MF); Largest != RC)
      Out["largest." + text(RC->getID())] = text(List{classID(Largest)});
    for (unsigned Index = 1; Index < S.TRI.getNumSubRegIndices(); ++Index)
      if (auto *Sub = S.TRI.getSubClassWithSubReg(RC, Index);
          classID(Sub) != Base.SubClassWith[RC->getID()][Index])
        Exceptions.insert(Exceptions.end(), {RC->getID(), Index, classID(Sub)});
  }
  Out["class-sizes"] = text(Sizes);
  Out["subclass-with"] = text(Exceptions);
}

// Before 22, x86 chooses the class of a tail call's address by the function's
// calling convention. The operand then gets the smallest class that holds both.
inline List modalClasses(Subtarget &S, int Count) {
  MachineFunction *Other = &S.MF;
  if (S.TM->getTargetTriple().getArch() == Triple::x86_64)
    Other = &S.function([](Function &F) { F.setCallingConv(CallingConv::Win64); });
  List Classes;
  for (int16_t I = 0; I < Count; ++I) {
    int64_t A = modalClass(S.MF, I), B = modalClass(*Other, I);
    const TargetRegisterClass *Both = nullptr;
    if (A != B && std::min(A, B) >= 0)
      for (const TargetRegisterClass *RC : S.TRI.regclasses())
        if (RC->hasSubClassEq(S.TRI.getRegClass(A)) && RC->hasSubClassEq(S.TRI.getRegClass(B)))
          Both = RC; // a class comes before its sub-classes
    Classes.push_back(A == B ? A : classID(Both));
  }
  return Classes;
}

inline void readHardwareMode(Settings &Out, Subtarget &S, int ModalClasses) {
  List Classes = modalClasses(S, ModalClasses), Ranges = {0, 0}, Banks;
  for (unsigned I = 1; I < S.TRI.getNumSubRegIndices(); ++I)
    Ranges.insert(Ranges.end(), {int16_t(S.TRI.getSubRegIdxOffset(I)), int16_t(S.TRI.getSubRegIdxSize(I))});
  for (unsigned I = 0; I < S.numBanks(); ++I)
    Banks.push_back(S.RBI->getMaximumSize(I));
  Out["operand-classes"] = text(Classes);
  Out["index-ranges"] = text(Ranges);
  Out["bank-bits"] = text(Banks);
}

inline Settings readSettings(Subtarget &S, const Baseline &Base) {
  auto Opcode = [](unsigned Op) { return Op == ~0u ? "" : text(Op); };
  Settings Out = {
      {"features", text(featureList(S.ST, S.ST.getFeatureBits()))},
      {"triple-flags", S.ST.getFeatureString().str()},
      {"frame-setup", Opcode(S.TII.getCallFrameSetupOpcode())},
      {"frame-destroy", Opcode(S.TII.getCallFrameDestroyOpcode())},
      {"return", Opcode(S.TII.getReturnOpcode())},
      {"layout", S.M.getDataLayoutStr()},
      {"pointer-bits", text(S.M.getDataLayout().getPointerSizeInBits())},
      {"function-align", text(S.ST.getTargetLowering()->getMinFunctionAlignment().value())},
      {"stack-align", text(S.ST.getFrameLowering()->getStackAlign().value())}};
  readReserved(Out, S);
  readDwarfNumbers(Out, S.TRI);
  readClasses(Out, S, Base);
  readHardwareMode(Out, S, Base.ModalClasses);
  return Out;
}
