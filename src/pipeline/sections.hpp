#pragma once

#include "transform/slice.hpp"

#include <set>

namespace trapline {

enum class SubsetDuty { None, RiskyOnly, All };

/// A slice of a model, and what it is to answer for. The sections of a model together answer for everything, once.
struct Section {
  Cone cone{};
  /// The machines, by their states, and the variables whose goals are its own.
  std::set<VariableId> subjects{};
  /// Those of them that reach outputs which it lacks, so a mistake that it cannot see may yet show.
  std::set<VariableId> partly_seen{};
  std::vector<std::size_t> requirements{};
  std::vector<Condition> watched{};
  SubsetDuty subsets = SubsetDuty::All;
  bool is_checked_elsewhere = false; ///< It serves only to look for mistakes.
  bool is_whole = false;             ///< The model as it is, which answers for all.
};

inline std::vector<Section> as_one_section() { return {Section{.is_whole = true}}; }

struct SectionNeeds {
  int min_sil = 0;
  bool outputs = false; ///< There are goals about mistakes, which an output must show.
  SubsetDuty subsets = SubsetDuty::RiskyOnly;
  bool treat_as_large = false;
};

/// A small model is one section: its tests are shortest when they are planned together.
std::vector<Section> plan_sections(const Model& model, const SectionNeeds& needs);

/// Sections for these subjects alone. Each output that a subject can reach is in some section of that subject.
std::vector<Section> plan_wide_sections(const Model& model, const std::set<VariableId>& subjects);

/// A section as a model that can be searched.
class SectionModel {
public:
  SectionModel(Model& whole, const Section& planned);

  const Section& section;
  std::optional<Slice> slice; ///< Empty for the whole.
  Model& model;

  /// Ends a proof that was made here.
  std::string scope_text() const;
  VariableId origin(VariableId variable) const { return slice ? slice->origin(variable) : variable; }
  bool owns(VariableId variable) const { return !slice || section.subjects.contains(origin(variable)); }
};

} // namespace trapline
