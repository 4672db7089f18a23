// LLVM computes a subtarget's facts with code, which a dump cannot hold. So we
// observe a fact in many subtargets and write the decision tree that gives the
// same answers, one rule for each leaf:
//
//   i386-linux 16, i386-windows 4, x86_64-linux 16, x86_64-windows 16
//
//   rule stack-align 16 +arch=x86_64
//   rule stack-align 16 -arch=x86_64,+os=linux
//   rule stack-align 4 -arch=x86_64,-os=linux
#pragma once

#include "dump.h"

#include <numeric>

// The conditions that hold in a subtarget: "os=linux", "avx2".
using Conditions = std::vector<std::string>;

class RuleWriter {
public:
  RuleWriter(Dump &D, const std::vector<Conditions> &Samples) : D(D), All(Samples.size()) {
    std::iota(All.begin(), All.end(), 0);
    for (auto [I, Sample] : enumerate(Samples))
      for (const std::string &Condition : Sample)
        Holds.try_emplace(Condition, Samples.size()).first->second[I] = true;
  }

  // Values has the setting's value in each sample.
  void value(const std::string &Key, const std::vector<StringRef> &Values) {
    std::map<StringRef, unsigned> Known;
    Fact F = {Key, {}, {}};
    for (StringRef Value : Values) {
      auto [It, New] = Known.try_emplace(Value, Known.size());
      if (New)
        F.Values.push_back(Value);
      F.Labels.push_back(It->second);
    }
    grow(F, All, "");
  }

  // The members of a set come and go for separate reasons, so each group of
  // members that always appear together gets a tree of its own.
  void set(const std::string &Key, const std::vector<List> &Sets) {
    std::map<int64_t, std::vector<bool>> Present;
    for (auto [I, Set] : enumerate(Sets))
      for (int64_t Member : Set)
        Present.try_emplace(Member, Sets.size()).first->second[I] = true;
    std::map<std::vector<bool>, List> Groups;
    for (auto &[Member, Where] : Present)
      Groups[Where].push_back(Member);
    for (auto &[Where, Members] : Groups) {
      std::string Text = text(Members);
      grow({Key, {"", Text}, {Where.begin(), Where.end()}}, All, "");
    }
  }

private:
  using Samples = std::vector<unsigned>;
  using Column = std::pair<const std::string, std::vector<char>>;

  struct Fact {
    std::string Key;
    std::vector<StringRef> Values;
    std::vector<unsigned> Labels; // each sample's index in Values
  };

  void grow(const Fact &F, const Samples &Here, const std::string &Path) {
    std::vector<unsigned> Votes(F.Values.size());
    for (unsigned I : Here)
      ++Votes[F.Labels[I]];
    auto Winner = max_element(Votes);
    const Column *Split = *Winner == Here.size() ? nullptr : bestSplit(F, Here);
    if (!Split) {
      if (StringRef Value = F.Values[Winner - Votes.begin()]; !Value.empty())
        D.row("rule " + F.Key, Value, StringRef(Path).drop_front(!Path.empty()));
      return;
    }
    Samples Sides[2];
    for (unsigned I : Here)
      Sides[size_t(Split->second[I])].push_back(I);
    grow(F, Sides[0], Path + ",-" + Split->first);
    grow(F, Sides[1], Path + ",+" + Split->first);
  }

  // The condition that leaves the purest halves, by Gini's measure.
  const Column *bestSplit(const Fact &F, const Samples &Here) const {
    const Column *Best = nullptr;
    uint64_t BestPurity = 0;
    for (const Column &C : Holds) {
      std::vector<uint64_t> Votes(2 * F.Values.size());
      for (unsigned I : Here)
        ++Votes[2 * F.Labels[I] + C.second[I]];
      uint64_t Sizes[2] = {}, Squares[2] = {};
      for (auto [I, N] : enumerate(Votes)) {
        Sizes[I % 2] += N;
        Squares[I % 2] += N * N << 24;
      }
      if (!Sizes[0] || !Sizes[1])
        continue;
      if (uint64_t Purity = Squares[0] / Sizes[0] + Squares[1] / Sizes[1]; Purity > BestPurity)
        Best = &C, BestPurity = Purity;
    }
    return Best;
  }

  Dump &D;
  Samples All;
  std::map<std::string, std::vector<char>> Holds;
};
