// x86's tables of the opcodes that differ by one operand being in memory.
#pragma once

#include "subtarget.h"

#include "llvm/Support/X86FoldTablesUtils.h"

// LLVM installs no header for these. They come from libLLVMX86CodeGen.a.
namespace llvm {
struct X86FoldTableEntry {
  unsigned From, To;
  uint16_t Flags;
};
const X86FoldTableEntry *lookupFoldTable(unsigned Opcode, unsigned Operand);
const X86FoldTableEntry *lookupTwoAddrFoldTable(unsigned Opcode);
const X86FoldTableEntry *lookupUnfoldTable(unsigned Opcode);
} // namespace llvm

inline List memoryForm(unsigned Register, unsigned Memory, unsigned Flags) {
  int Bits = bool(Flags & TB_FOLDED_LOAD) | bool(Flags & TB_FOLDED_STORE) << 1 |
             bool(Flags & TB_NO_FORWARD) << 2 | bool(Flags & TB_NO_REVERSE) << 3;
  return {Register, Memory, Flags & TB_INDEX_MASK, Bits,
          1 << ((Flags & TB_ALIGN_MASK) >> TB_ALIGN_SHIFT)};
}

inline void dumpMemoryForms(Dump &D, const TargetInstrInfo &TII) {
  std::map<unsigned, std::set<List>> Forms;
  std::map<unsigned, List> Unfolds;
  for (unsigned Op = 0; Op < TII.getNumOpcodes(); ++Op) {
    if (auto *E = lookupTwoAddrFoldTable(Op))
      Forms[Op].insert(memoryForm(Op, E->To, E->Flags | TB_FOLDED_LOAD | TB_FOLDED_STORE));
    for (unsigned I = 0; I <= TB_INDEX_4; ++I)
      if (auto *E = lookupFoldTable(Op, I))
        Forms[Op].insert(memoryForm(Op, E->To, E->Flags | I | (I ? TB_FOLDED_LOAD : 0)));
    // A broadcast reads one element, so it is not the same operation.
    if (auto *E = lookupUnfoldTable(Op); E && !(E->Flags & TB_BCAST_MASK)) {
      List Form = memoryForm(E->To, Op, E->Flags);
      Forms[E->To].insert(Form);
      Unfolds[Op] = Form;
    }
  }
  for (auto &[Op, Set] : Forms) {
    List All;
    for (const List &Form : Set) {
      append_range(All, Form);
      // Where LLVM does not unfold, the first real instruction stands in.
      if (!TII.get(Op).isPseudo())
        Unfolds.try_emplace(Form[1], Form);
    }
    D.row("fold", Op, All);
  }
  for (auto &[Op, Form] : Unfolds)
    D.row("unfold", Op, Form);
}
