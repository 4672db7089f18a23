// Chooses the subtargets to observe, and turns what it sees into rules.
#pragma once

#include "cpus.h"
#include "isolate.h"
#include "opcodes.h"
#include "rules.h"
#include "settings.h"

#include <random>

// Sub-architectures are tried on the first few systems only.
constexpr size_t CommonSystems = 6;
constexpr const char *Systems[] = {
    "unknown-unknown", "unknown-linux-gnueabihf", "apple-ios", "apple-watchos", "pc-windows-msvc",
    "unknown-unknown-macho", "unknown-unknown-eabi", "unknown-unknown-eabihf", "unknown-unknown-gnu",
    "unknown-linux", "unknown-linux-gnu", "unknown-linux-gnueabi", "unknown-linux-gnux32",
    "unknown-linux-gnuabin32", "unknown-linux-gnu_ilp32", "unknown-linux-android",
    "unknown-linux-musl", "unknown-linux-muslx32", "unknown-linux-ohos", "unknown-freebsd",
    "unknown-netbsd", "unknown-openbsd", "unknown-fuchsia", "unknown-solaris", "apple-darwin",
    "apple-macosx", "apple-tvos", "pc-windows-gnu", "pc-windows-elf", "unknown-uefi",
    "unknown-elfiamcu", "ibm-aix", "ibm-zos", "amd-amdhsa", "amd-amdpal", "amd-mesa3d",
    "unknown-emscripten", "unknown-linux-musleabi", "unknown-linux-musleabihf",
    "unknown-linux-gnuabi64", "pc-windows-cygnus", "pc-windows-itanium", "scei-ps4", "apple-xros",
    "apple-driverkit"};

inline Conditions tripleConditions(const Triple &TT) {
  StringRef Arch = Triple::getArchTypeName(TT.getArch()), Sub = TT.getArchName();
  Sub.consume_front(Arch);
  Conditions C = {"arch=" + Arch.str(),
                  "format=" + Triple::getObjectFormatTypeName(TT.getObjectFormat()).str()};
  // "unknown" is no condition, so a system that was never tried acts like none.
  if (!Sub.empty())
    C.push_back("sub=" + Sub.str());
  if (TT.getOS() != Triple::UnknownOS)
    C.push_back("os=" + Triple::getOSTypeName(TT.getOS()).str());
  if (TT.hasEnvironment() && TT.getEnvironment() != Triple::UnknownEnvironment)
    C.push_back("env=" + Triple::getEnvironmentTypeName(TT.getEnvironment()).str());
  return C;
}

inline List parseList(StringRef Text) {
  List L;
  for (StringRef Run : split(Text, ',')) {
    auto [From, To] = Run.split("..");
    int64_t First, Last;
    if (!From.getAsInteger(10, First))
      append_range(L, seq_inclusive(First, To.getAsInteger(10, Last) ? First : Last));
  }
  return L;
}

inline List without(const List &A, const List &B) {
  List L;
  std::set_difference(A.begin(), A.end(), B.begin(), B.end(), std::back_inserter(L));
  return L;
}

class Survey {
public:
  Survey(const Subtarget &Reference, ArrayRef<std::string> Arches)
      : Reference(Reference), Features(Reference.ST.getAllProcessorFeatures()),
        CPUs(Reference.ST.getAllProcessorDescriptions()), Tuning(tuningFeatures(Reference.ST)),
        Tables(Reference) {
    tryTriples(Arches);
    size_t Triples = Samples.size();
    ArrayRef<std::string> Main = Arches.take_front(2);
    tryCPUs(Main, Triples);
    size_t Bases = Samples.size();
    tryFeatures(Main, Bases);
    tryCorrections(Triples, Bases);
    findInfluential();
    tryMixtures(Triples, Bases);
  }

  CallFrameOpcodes callFrameOpcodes() const {
    CallFrameOpcodes Frame;
    for (const Sample &S : Samples) {
      Frame.Setup.insert(S["frame-setup"].str());
      Frame.Destroy.insert(S["frame-destroy"].str());
    }
    return Frame;
  }

  // The rules come in three stages, each conditional on the one before.
  void dumpRules(Dump &D) const {
    dumpStartingFeatures(D);
    dumpFeatureCorrections(D);
    dumpSettings(D);
  }

private:
  struct Sample {
    Config C;
    size_t Base = 0; // the sample with the same triple and CPU, and no flags
    std::map<StringRef, StringRef> Values = {};
    StringRef operator[](StringRef Key) const { return Values.count(Key) ? Values.at(Key) : ""; }
  };

  // Adds the samples that LLVM accepts.
  void observe(std::vector<Sample> Wanted) {
    auto Ask = [&](size_t I) {
      Subtarget S(Wanted[I].C);
      std::string Text;
      for (auto &[Key, Value] : readSettings(S, Tables))
        Text += Key + " " + Value + "\n";
      return Text;
    };
    askIsolated(Wanted.size(), Ask, [&](size_t I, StringRef Text) {
      Sample &S = Samples.emplace_back(Wanted[I]);
      if (S.C.Flags.empty())
        S.Base = Samples.size() - 1;
      for (StringRef Line : split(Text.rtrim('\n'), '\n'))
        S.Values.insert(StringRef(*Lines.insert(Line.str()).first).split(' '));
    });
  }

  void tryTriples(ArrayRef<std::string> Arches) {
    std::vector<Sample> Wanted;
    for (const std::string &Arch : Arches) {
      bool Main = Triple(Arch).getSubArch() == Triple::NoSubArch || &Arch < Arches.data() + 2;
      for (const char *System : ArrayRef(Systems).take_front(Main ? std::size(Systems) : CommonSystems))
        Wanted.push_back({{Triple(Arch + "-" + System), "", ""}});
    }
    observe(Wanted);
  }

  // Every CPU on the main architectures, and some CPU on every triple.
  void tryCPUs(ArrayRef<std::string> Main, size_t Triples) {
    std::vector<Sample> Wanted;
    for (const std::string &Arch : Main)
      for (const SubtargetSubTypeKV &CPU : CPUs)
        Wanted.push_back({{Triple(Arch + "-" + Systems[0]), CPU.Key, ""}});
    for (size_t I = 0; I < Triples && !CPUs.empty(); ++I)
      Wanted.push_back({{Samples[I].C.TT, CPUs[Random() % CPUs.size()].Key, ""}});
    // To mirrun this name means no CPU.
    erase_if(Wanted, [](const Sample &S) { return S.C.CPU == "generic"; });
    observe(Wanted);
  }

  // Flips each feature alone, on the plainest and the richest subtarget of each
  // main architecture.
  void tryFeatures(ArrayRef<std::string> Main, size_t Bases) {
    std::vector<Sample> Wanted;
    for (const std::string &Arch : Main) {
      List Own = those(Bases, [&](size_t I) { return Samples[I].C.TT.str() == Arch + "-" + Systems[0]; });
      if (Own.empty())
        report_fatal_error(Twine("LLVM makes no subtarget for ") + Arch, false);
      auto Poorer = [&](size_t A, size_t B) { return features(Samples[A]).size() < features(Samples[B]).size(); };
      for (size_t Base : std::set{Own[0], *max_element(Own, Poorer)})
        for (int64_t Feature : without(listOf(seq(Features.size())), Tuning))
          Wanted.push_back(flipped(Base, {Feature}));
    }
    observe(Wanted);
  }

  // Flips, on every CPU, the features that the backend has been seen to correct.
  void tryCorrections(size_t Triples, size_t Bases) {
    std::set<int64_t> Corrected;
    for (const Sample &S : Samples)
      for (const List &L : {without(features(S), requested(S)), without(requested(S), features(S))})
        Corrected.insert(L.begin(), L.end());
    std::vector<Sample> Wanted;
    for (size_t Base = Triples; Base < Bases; ++Base)
      for (int64_t Feature : Corrected)
        Wanted.push_back(flipped(Base, {Feature}));
    observe(Wanted);
  }

  void findInfluential() {
    std::set<int64_t> Found;
    for (const Sample &S : Samples)
      for (auto [Key, Value] : S.Values)
        if (isSetting(Key) && Value != Samples[S.Base][Key])
          Found.insert(lower_bound(Features, StringRef(S.C.Flags).drop_front()) - Features.begin());
    Influential = listOf(Found);
  }

  // Flips a few influential features at a time, on any triple and CPU.
  void tryMixtures(size_t Triples, size_t Bases) {
    std::vector<Sample> Wanted;
    for (size_t I = 0; I < 40 * Influential.size(); ++I) {
      List Flips = {Influential[I % Influential.size()]};
      while (Random() % 2)
        Flips.push_back(Influential[Random() % Influential.size()]);
      Wanted.push_back(flipped(Random() % (I % 4 ? Bases : Triples), Flips));
    }
    observe(Wanted);
  }

  Sample flipped(size_t Base, const List &Flips) const {
    List On = requested(Samples[Base]);
    std::vector<std::string> Flags;
    for (int64_t F : Flips)
      Flags.push_back((is_contained(On, F) ? "-" : "+") + std::string(Features[F].Key));
    return {{Samples[Base].C.TT, Samples[Base].C.CPU, join(Flags, ",")}, Base};
  }

  List features(const Sample &S) const { return without(parseList(S["features"]), Tuning); }

  // The features that CPU and flags ask for, worked out as mirrun does.
  List requested(const Sample &S) const {
    MCSubtargetInfo STI = Reference.ST;
    const Sample &Base = Samples[S.Base];
    if (S.C.CPU.empty()) {
      FeatureBitset Bits;
      for (int64_t F : parseList(Base["features"]))
        Bits.set(Features[F].Value);
      STI.setFeatureBits(Bits);
    } else {
      STI.setDefaultFeatures(S.C.CPU, S.C.CPU, Base["triple-flags"]);
    }
    for (StringRef Flag : split(S.C.Flags, ','))
      if (!Flag.empty())
        STI.ApplyFeatureFlag(Flag);
    return without(featureList(STI, STI.getFeatureBits()), Tuning);
  }

  // The features as mirrun will see them: a correction that changes no setting
  // is left out.
  List corrected(const Sample &S) const {
    List Asked = requested(S), Given = features(S);
    return those(Features.size(), [&](int64_t F) {
      return binary_search(binary_search(Influential, F) ? Given : Asked, F);
    });
  }

  Conditions conditions(const Sample &S, const List &On) const {
    Conditions C = tripleConditions(S.C.TT);
    if (!S.C.CPU.empty())
      C.push_back("cpu=" + S.C.CPU);
    for (int64_t F : On)
      C.push_back(Features[F].Key);
    return C;
  }

  static bool isSetting(StringRef Key) {
    return !is_contained({"features", "triple-flags", "frame-setup", "frame-destroy"}, Key);
  }

  // What the triple gives: all features if no CPU is named, else flags to add.
  void dumpStartingFeatures(Dump &D) const {
    for (bool Named : {false, true}) {
      std::vector<Conditions> Where;
      std::vector<StringRef> Values;
      for (const Sample &S : Samples)
        if (S.C.Flags.empty() && S.C.CPU.empty() != Named) {
          Where.push_back(tripleConditions(S.C.TT));
          Values.push_back(S[Named ? "triple-flags" : "features"]);
        }
      if (!Values.empty())
        RuleWriter(D, Where).value(Named ? "triple-flags" : "default-features", Values);
    }
  }

  // What the backend changes in the request, such as a GPU's default wave size.
  void dumpFeatureCorrections(Dump &D) const {
    std::vector<Conditions> Where;
    std::vector<List> Added, Removed;
    for (const Sample &S : Samples) {
      List Asked = requested(S), Given = corrected(S);
      Where.push_back(conditions(S, Asked));
      Added.push_back(without(Given, Asked));
      Removed.push_back(without(Asked, Given));
    }
    RuleWriter Rules(D, Where);
    Rules.set("added-features", Added);
    Rules.set("removed-features", Removed);
  }

  void dumpSettings(Dump &D) const {
    std::vector<Conditions> Where;
    std::set<StringRef> Keys;
    for (const Sample &S : Samples) {
      Where.push_back(conditions(S, corrected(S)));
      for (StringRef Key : make_filter_range(make_first_range(S.Values), isSetting))
        Keys.insert(Key);
    }
    RuleWriter Rules(D, Where);
    for (StringRef Key : Keys) {
      std::vector<StringRef> Values;
      for (const Sample &S : Samples)
        Values.push_back(S[Key]);
      if (Key.ends_with("reserved")) {
        auto Sets = map_range(Values, parseList);
        Rules.set(Key.str(), {Sets.begin(), Sets.end()});
      } else {
        Rules.value(Key.str(), Values);
      }
    }
  }

  const Subtarget &Reference;
  ArrayRef<SubtargetFeatureKV> Features;
  ArrayRef<SubtargetSubTypeKV> CPUs;
  List Tuning;
  List Influential; // the features that change a setting
  Baseline Tables;
  std::mt19937 Random; // with the standard's fixed seed, so dumps are reproducible
  std::set<std::string> Lines; // owns the text of the samples
  std::vector<Sample> Samples;
};
