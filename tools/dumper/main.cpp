// Prints the facts of one LLVM backend in the form that mirrun reads.
//
//   dumper NAME ARCH...
//   dumper --names
//
// Each ARCH is the first part of a triple that the backend serves. The first is
// the default, and the first two are surveyed in depth. --names prints what all
// backends share instead.
#include "names.h"
#include "opcodes.h"
#include "registers.h"
#include "survey.h"
#ifdef WITH_X86
#include "x86.h"
#endif

#include "llvm/Support/TargetSelect.h"

int main(int argc, char **argv) {
  if (argc == 2 && StringRef(argv[1]) == "--names") {
    printCommonNames(outs());
    return 0;
  }
  if (argc < 3) {
    errs() << "usage: dumper NAME ARCH...\n";
    return 2;
  }
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();

  std::vector<std::string> Arches(argv + 2, argv + argc);
  Triple TT(Arches[0] + "-" + Systems[0]);
  Subtarget Reference({TT, "", ""});
  Survey Subtargets(Reference, Arches);

  Dump D;
  std::vector<StringRef> Canonical;
  for (const std::string &Arch : Arches)
    if (StringRef Name = Triple::getArchTypeName(Triple(Arch).getArch()); !is_contained(Canonical, Name))
      Canonical.push_back(Name);
  D.row("machine", argv[1], join(Canonical, ","));
  dumpFeatures(D, Reference.ST);
  dumpCPUAliases(D, Reference.ST);
  dumpRegisters(D, Reference.TRI);
  dumpSubIndices(D, Reference.TRI);
  dumpClasses(D, Reference.TRI);
  dumpMasksAndBanks(D, Reference);
  dumpOpcodes(D, Reference.TII, Subtargets.callFrameOpcodes());
  dumpNamedValues(D, Reference.TII);
  dumpCommutable(D, Reference);
#ifdef WITH_X86
  if (TT.isX86())
    dumpMemoryForms(D, Reference.TII);
#endif
  Subtargets.dumpRules(D);
  D.print(outs());
}
