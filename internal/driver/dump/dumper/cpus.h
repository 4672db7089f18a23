// A machine's features and CPUs. All implications are followed to their end.
#pragma once

#include "subtarget.h"
#include "llvm/TargetParser/AArch64TargetParser.h"

inline List withImplied(MCSubtargetInfo STI, const FeatureBitset &Bits) {
  STI.setFeatureBits({});
  return featureList(STI, STI.SetFeatureBitsTransitively(Bits));
}

inline void dumpFeatures(Dump &D, const MCSubtargetInfo &STI) {
  auto All = STI.getAllProcessorFeatures();
  std::vector<List> Implies;
  for (const SubtargetFeatureKV &Feature : All)
    Implies.push_back(withImplied(STI, {Feature.Value}));
  for (unsigned I = 0; I < All.size(); ++I)
    D.entry("feature", All[I].Key, Implies[I],
            those(All.size(), [&](unsigned Other) { return is_contained(Implies[Other], I); }));
  for (const SubtargetSubTypeKV &CPU : STI.getAllProcessorDescriptions())
    D.entry("cpu", CPU.Key, withImplied(STI, CPU.Implies.getAsBitset() | CPU.TuneImplies.getAsBitset()));
}

// AArch64 alone keeps other names for its CPUs outside the table.
inline void dumpCPUAliases(Dump &D, const MCSubtargetInfo &STI) {
  if (!STI.getTargetTriple().isAArch64())
    return;
  std::vector<std::string> Pairs;
  for (auto [ID, CPU] : enumerate(STI.getAllProcessorDescriptions()))
    for (const AArch64::Alias &Alias : AArch64::CpuAliases)
      if (Alias.Name == CPU.Key)
        Pairs.push_back(Alias.AltName.str() + "=" + text(unsigned(ID)));
  D.row("values", "cpu", join(Pairs, ","));
}

// The features that only tune the code for a CPU. No setting depends on them.
inline List tuningFeatures(const MCSubtargetInfo &STI) {
  FeatureBitset Tuning, Real;
  for (const SubtargetSubTypeKV &CPU : STI.getAllProcessorDescriptions()) {
    Tuning |= CPU.TuneImplies.getAsBitset();
    Real |= CPU.Implies.getAsBitset();
  }
  List L = withImplied(STI, Tuning), Kept = withImplied(STI, Real);
  erase_if(L, [&](int64_t F) { return is_contained(Kept, F); });
  return L;
}
