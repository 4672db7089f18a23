// What the releases of LLVM from 19 on spell differently.
#pragma once

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

// A dump holds these numbers as they are, and targets/opcode.go decodes them.
static_assert(MCOI::OPERAND_PCREL == 4 && MCOI::OPERAND_FIRST_GENERIC == 6 &&
                  MCOI::OPERAND_GENERIC_IMM_0 == 12 && MCOI::OPERAND_FIRST_TARGET == 13,
              "this LLVM numbers the operand types in a way that mirrun does not know");

#if LLVM_VERSION_MAJOR < 20
using CodeGenMachine = LLVMTargetMachine;
#else
using CodeGenMachine = TargetMachine;
#endif

#if LLVM_VERSION_MAJOR < 21
inline const std::string &tripleArgument(const Triple &TT) { return TT.str(); }
#else
inline const Triple &tripleArgument(const Triple &TT) { return TT; }
#endif

// An operand is modal if its RegClass is not a class but a column, which each
// subtarget fills: since 22 by its hardware mode, and before with a class of pointers.
#if LLVM_VERSION_MAJOR < 22
inline bool isModal(const MCOperandInfo &Op) { return Op.isLookupPtrRegClass(); }

// A machine that has no such operand of its own may crash when asked for the class.
constexpr unsigned FirstModalOpcode = TargetOpcode::GENERIC_OP_END + 1;

inline int64_t modalClass(const MachineFunction &MF, int16_t Column) {
  const TargetRegisterClass *RC = MF.getSubtarget().getRegisterInfo()->getPointerRegClass(MF, Column);
  return RC ? int64_t(RC->getID()) : -1;
}

inline const TargetRegisterClass *operandClass(const MachineFunction &MF, const MCInstrDesc &Desc, unsigned I) {
  const TargetSubtargetInfo &ST = MF.getSubtarget();
  return ST.getInstrInfo()->getRegClass(Desc, I, ST.getRegisterInfo(), MF);
}
#else
inline bool isModal(const MCOperandInfo &Op) { return Op.isLookupRegClassByHwMode(); }

constexpr unsigned FirstModalOpcode = 0;

inline int64_t modalClass(const MachineFunction &MF, int16_t Column) {
  return MF.getSubtarget().getInstrInfo()->getOpRegClassID({Column, 1 << MCOI::LookupRegClassByHwMode, 0, 0});
}

inline const TargetRegisterClass *operandClass(const MachineFunction &MF, const MCInstrDesc &Desc, unsigned I) {
  return MF.getSubtarget().getInstrInfo()->getRegClass(Desc, I);
}
#endif
