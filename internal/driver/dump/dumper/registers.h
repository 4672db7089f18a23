// The register tables that all subtargets of a machine share.
#pragma once

#include "subtarget.h"

// Related registers and units are stored as distances, so that the thousands
// of tuples of a GPU share a few lists.
inline void dumpRegisters(Dump &D, const TargetRegisterInfo &TRI) {
  D.row("count unit", TRI.getNumRegUnits());
  D.entry("reg", "noreg", 0, D.group("", 0, "", "", "", ""));
  for (unsigned R = 1; R < TRI.getNumRegs(); ++R) {
    List Minimal, Indices, Units = listOf(TRI.regunits(R));
    if (any_of(TRI.regclasses(), [&](auto *RC) { return RC->contains(R); }))
      Minimal.push_back(TRI.getMinimalPhysRegClass(R)->getID());
    for (MCSubRegIndexIterator It(R, &TRI); It.isValid(); ++It)
      Indices.push_back(It.getSubRegIndex());
    int64_t FirstUnit = Units.empty() ? 0 : Units[0];
    D.entry("reg", StringRef(TRI.getName(R)).lower(), FirstUnit,
            D.group(Minimal, TRI.isConstantPhysReg(R), listOf(Units, FirstUnit),
                    listOf(TRI.subregs(R), R), Indices, listOf(TRI.superregs(R), R)));
  }
}

// The classes whose registers all have a part at Index.
inline BitVector classesWith(const TargetRegisterInfo &TRI, unsigned Index) {
  BitVector Classes(TRI.getNumRegClasses());
  for (const TargetRegisterClass *RC : TRI.regclasses())
    Classes[RC->getID()] = TRI.getSubClassWithSubReg(RC, Index) == RC;
  return Classes;
}

inline void dumpSubIndices(Dump &D, const TargetRegisterInfo &TRI) {
  for (unsigned A = 0; A < TRI.getNumSubRegIndices(); ++A) {
    List Composed;
    for (unsigned B = 0; B < TRI.getNumSubRegIndices(); ++B)
      Composed.push_back(TRI.composeSubRegIndices(A, B));
    D.entry("index", A ? TRI.getSubRegIndexName(A) : "-",
            hex(TRI.getSubRegIndexLaneMask(A).getAsInteger()), Composed,
            listOf(classesWith(TRI, A).set_bits()));
  }
}

inline void dumpClasses(Dump &D, const TargetRegisterInfo &TRI) {
  unsigned Count = TRI.getNumRegClasses();
  for (const TargetRegisterClass *RC : TRI.regclasses()) {
    StringRef Name = TRI.getRegClassName(RC);
    D.entry("class", Name.lower(), Name.str(), RC->isAllocatable(),
            listOf(RC->getRegisters()), setBits(RC->getSubClassMask(), Count));
    for (SuperRegClassIterator It(RC, &TRI); It.isValid(); ++It)
      D.row("supers", RC->getID(), It.getSubReg(), setBits(It.getMask(), Count));
  }
}

inline void dumpMasksAndBanks(Dump &D, const Subtarget &S) {
  for (auto [Name, Mask] : zip(S.TRI.getRegMaskNames(), S.TRI.getRegMasks()))
    D.entry("mask", StringRef(Name).lower(), setBits(Mask, S.TRI.getNumRegs()));
  for (unsigned I = 0; I < S.numBanks(); ++I) {
    const RegisterBank &Bank = S.RBI->getRegBank(I);
    D.entry("bank", StringRef(Bank.getName()).lower(),
            those(S.TRI.getNumRegClasses(),
                  [&](unsigned RC) { return Bank.covers(*S.TRI.getRegClass(RC)); }));
  }
}
