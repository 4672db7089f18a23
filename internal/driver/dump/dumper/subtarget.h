// One configuration of a machine, and scratch functions to ask about it.
#pragma once

#include "dump.h"
#include "release.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

// What -mtriple, -mcpu and -mattr say.
struct Config {
  Triple TT;
  std::string CPU, Flags;
};

inline const Target *findTarget(Triple TT, std::string &Error) {
  return TargetRegistry::lookupTarget("", TT, Error);
}

inline CodeGenMachine *createMachine(const Config &C) {
  std::string Error;
  const Target *T = findTarget(C.TT, Error);
  if (!T)
    report_fatal_error(Twine(Error), false);
  return static_cast<CodeGenMachine *>(
      T->createTargetMachine(tripleArgument(C.TT), C.CPU, C.Flags, TargetOptions(), std::nullopt));
}

struct Subtarget {
  explicit Subtarget(const Config &C)
      : TM(createMachine(C)), M("scratch", Context), MMI(TM.get()), MF(function([](Function &) {})),
        ST(MF.getSubtarget()), TII(*ST.getInstrInfo()), TRI(*ST.getRegisterInfo()),
        RBI(ST.getRegBankInfo()) {}

  // Makes a function with one empty block, after Prepare has set its attributes.
  MachineFunction &function(function_ref<void(Function &)> Prepare) {
    M.setTargetTriple(tripleArgument(TM->getTargetTriple()));
    M.setDataLayout(TM->createDataLayout());
    Function *F = Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                                   Function::ExternalLinkage, "f", M);
    Prepare(*F);
    MachineFunction &New = MMI.getOrCreateMachineFunction(*F);
    New.push_back(New.CreateMachineBasicBlock());
    return New;
  }

  unsigned numBanks() const { return RBI ? RBI->getNumRegBanks() : 0; }

  std::unique_ptr<CodeGenMachine> TM;
  LLVMContext Context;
  Module M;
  MachineModuleInfo MMI;
  MachineFunction &MF;
  const TargetSubtargetInfo &ST;
  const TargetInstrInfo &TII;
  const TargetRegisterInfo &TRI;
  const RegisterBankInfo *RBI;
};

inline int64_t classID(const TargetRegisterClass *RC) { return RC ? int64_t(RC->getID()) : -1; }

// A dump numbers the features in the order of their names.
inline List featureList(const MCSubtargetInfo &STI, const FeatureBitset &Bits) {
  auto All = STI.getAllProcessorFeatures();
  return those(All.size(), [&](unsigned I) { return Bits[All[I].Value]; });
}
