// Prints the facts of one LLVM backend in the form that mirrun reads.
//
//   dumper NAME ARCH...
//   dumper --names
//   dumper --arches
//
// Each ARCH is the first part of a triple that the backend serves. The first is
// the default, and the first two are surveyed in depth. --names prints what all
// backends share instead, and --arches each architecture that has a backend.
#include "names.h"
#include "opcodes.h"
#include "registers.h"
#include "survey.h"
#ifdef WITH_X86
#include "x86.h"
#endif

#include "llvm/Support/TargetSelect.h"

// Prints an architecture and its backend's name on each line.
static void printArches(raw_ostream &OS) {
  std::string Error;
  for (int Arch = Triple::UnknownArch + 1; Arch <= Triple::LastArchType; ++Arch) {
    StringRef Name = Triple::getArchTypeName(Triple::ArchType(Arch));
    if (const Target *T = findTarget(Triple(Name), Error); T && T->hasTargetMachine())
      OS << Name << " " << T->getBackendName() << "\n";
  }
}

int main(int argc, char **argv) {
  if (argc == 2 && StringRef(argv[1]) == "--names") {
    printCommonNames(outs());
    return 0;
  }
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  if (argc == 2 && StringRef(argv[1]) == "--arches") {
    printArches(outs());
    return 0;
  }
  if (argc < 3) {
    errs() << "usage: dumper NAME ARCH...\n";
    return 2;
  }

  std::vector<std::string> Arches(argv + 2, argv + argc);
  // An older release lacks some of the architectures that a newer one serves.
  Arches.erase(std::remove_if(Arches.begin() + 1, Arches.end(),
                              [](const std::string &Arch) { return Triple(Arch).getArch() == Triple::UnknownArch; }),
               Arches.end());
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
