#include "pipeline/sections.hpp"

#include "support/text.hpp"
#include "transform/error_sites.hpp"

#include <map>

namespace trapline {
namespace {

bool is_output(const Model& model, VariableId id) {
  return model.variables[id].role == Role::StoredOutput || model.variables[id].role == Role::DerivedOutput;
}

class SectionPlanner {
public:
  explicit SectionPlanner(const Model& model, bool treat_as_large = false)
      : model_(model), treat_as_large_(treat_as_large), dependencies_(model), holders_(model.variables.size()),
        is_timed_(model.variables.size()) {
    for (const auto id : model.expressions.reachable(model.roots()))
      if (const auto node = model.expressions[id]; node.op == Op::Read)
        is_timed_[static_cast<VariableId>(node.value)] = node.type == duration_type;
  }

  /// Whether a guided search would cover all of it quickly: a rough count of its settings and inputs.
  template <class Variables>
  bool is_modest(const Variables& variables) const {
    constexpr double most = 1e6;
    constexpr Value per_timer = 6;
    constexpr Value per_number = 6;
    double weight = 1;
    for (const auto id : variables) {
      const auto& variable = model_.variables[id];
      if (variable.role == Role::Elapsed)
        weight *= is_timed_[id] ? per_timer : 1;
      else if (variable.role == Role::State ||
               (variable.role <= Role::StoredOutput && !dependencies_.readers_of(id).empty()))
        weight *= static_cast<double>(variable.role == Role::State ? variable.range.size()
                                                                   : std::min(variable.range.size(), per_number));
    }
    return weight <= most && !treat_as_large_;
  }

  /// A subject for each machine, output and variable whose mistakes are goals.
  void add_subjects(bool needs_outputs) {
    Indexed<VariableId, bool> is_placed(model_.variables.size());
    const auto add = [&](const std::vector<VariableId>& seeds, std::span<const ExprId> expressions) {
      auto subjects = seeds;
      for (const auto memory : model_.expressions.memories_in(expressions))
        for (const auto id : variables_read(model_.expressions, memory))
          if (model_.expressions[memory].op == Op::Prev && model_.variables[id].role <= Role::FixedInput)
            subjects.push_back(id);
      auto& concern = concerns_.emplace_back(Section{needs_outputs ? observed_cone(seeds) : dependencies_.cone(seeds)});
      for (const auto id : subjects) {
        if (!is_placed[id]) concern.subjects.insert(id);
        is_placed[id] = true;
      }
    };
    for (const auto& machine : model_.machines) add(written_by(machine), evaluated_by(machine));
    for (const auto id : model_.variables.ids()) {
      const auto& variable = model_.variables[id];
      if (!needs_outputs || is_placed[id] || (variable.role != Role::Var && !is_output(model_, id))) continue;
      add({id}, variable.definition ? std::vector{*variable.definition} : std::vector<ExprId>());
    }
  }

  /// A mistake shows if it shows in any one output, so each may have a small section of its own.
  void add_wide_subject(VariableId subject) {
    const auto changed = changed_by(subject);
    for (const auto output : outputs_reached_by(changed)) {
      auto seeds = changed;
      seeds.push_back(output);
      concerns_.push_back({dependencies_.cone(seeds), {subject}});
    }
  }

  void add_checks(int min_sil) {
    for (std::size_t index = 0; index < model_.requirements.size(); ++index)
      if (const auto& requirement = model_.requirements[index]; requirement.sil.value_or(0) >= min_sil)
        concerns_.push_back({.cone = dependencies_.cone(variables_read(model_, requirement)), .requirements = {index}});
    for (const auto& site : error_sites(model_)) {
      auto& concern = concerns_.emplace_back(Section{site.cone(dependencies_)});
      if (site.condition) concern.watched = {*site.condition};
    }
  }

  /// A concern joins a section that has all it needs, unless that would rob it of a small search of its own.
  void gather() {
    std::ranges::stable_sort(concerns_, std::greater(),
                             [](const Section& concern) { return concern.cone.variables.size(); });
    for (const auto& concern : concerns_) {
      auto& section = section_for(concern.cone, !is_modest(concern.cone.variables));
      section.subjects.insert(concern.subjects.begin(), concern.subjects.end());
      std::ranges::copy(concern.requirements, std::back_inserter(section.requirements));
      std::ranges::copy(concern.watched, std::back_inserter(section.watched));
    }
  }

  /// Goals about the subsets read every machine that has a say in them, which makes a large section slow.
  void add_subsets(SubsetDuty duty) {
    std::vector<VariableId> seeds;
    for (const auto subset : all_subsets)
      if (duty == SubsetDuty::All || subset == Subset::Risky)
        std::ranges::copy(variables_read(model_.expressions, model_.in_subset(subset)), std::back_inserter(seeds));
    constexpr std::ptrdiff_t few_machines = 8;
    const auto cone = dependencies_.cone(seeds);
    const auto machines =
        std::ranges::count(cone.variables, Role::State, [&](VariableId id) { return model_.variables[id].role; });
    section_for(cone, machines <= few_machines).subsets = duty;
  }

  std::vector<Section> finish(bool needs_outputs) {
    for (auto& section : sections_) {
      std::ranges::sort(section.requirements);
      if (needs_outputs) add_outputs(section);
    }
    std::ranges::stable_sort(sections_, {}, [&](const Section& section) {
      const auto first =
          std::ranges::find(section.subjects, Role::State, [&](VariableId id) { return model_.variables[id].role; });
      return first == section.subjects.end() ? model_.machines.size() : index_of(model_.variables[*first].machine);
    });
    return std::move(sections_);
  }

private:
  const Cone& cone_of(VariableId output) {
    const auto known = output_cones_.find(output);
    return known != output_cones_.end() ? known->second : output_cones_[output] = dependencies_.cone({output});
  }

  std::vector<VariableId> changed_by(VariableId subject) const {
    const auto& variable = model_.variables[subject];
    return variable.role == Role::State ? written_by(model_.machines[variable.machine]) : std::vector{subject};
  }

  std::vector<VariableId> outputs_reached_by(const std::vector<VariableId>& variables) const {
    auto reached = dependencies_.influenced_by(variables);
    std::erase_if(reached, [&](VariableId id) { return !is_output(model_, id); });
    return reached;
  }

  /// With every output that they reach if that is modest, and otherwise with the one that needs the least.
  Cone observed_cone(std::vector<VariableId> seeds) {
    const auto outputs = outputs_reached_by(seeds);
    auto all = seeds;
    all.insert(all.end(), outputs.begin(), outputs.end());
    auto cone = dependencies_.cone(all);
    if (outputs.empty() || is_modest(cone.variables)) return cone;
    seeds.push_back(std::ranges::min(outputs, {}, [&](VariableId output) { return cone_of(output).variables.size(); }));
    auto narrow = dependencies_.cone(seeds);
    return is_modest(narrow.variables) || treat_as_large_ ? narrow : cone;
  }

  Section& section_for(const Cone& cone, bool may_join_any) {
    // Shared inputs are held by many sections, so the search starts from the rarest variable.
    const std::vector<std::size_t>* candidates = nullptr;
    for (const auto id : cone.variables)
      if (candidates == nullptr || holders_[id].size() < candidates->size()) candidates = &holders_[id];
    if (candidates == nullptr && cone.assumptions.empty() && !sections_.empty()) return sections_.back();
    for (const auto index : candidates != nullptr ? *candidates : std::vector<std::size_t>())
      if (const auto& other = sections_[index].cone;
          other.contains(cone) && (may_join_any || other == cone || is_modest(other.variables)))
        return sections_[index];
    for (const auto id : cone.variables) holders_[id].push_back(sections_.size());
    return sections_.emplace_back(Section{.cone = cone, .subsets = SubsetDuty::None});
  }

  /// Outputs that need nothing more come free.
  void add_outputs(Section& section) {
    auto& cone = section.cone;
    auto seeds = cone.variables;
    for (const auto id : cone.variables)
      for (const auto reader :
           model_.variables[id].role <= Role::FixedInput ? std::vector<VariableId>() : dependencies_.readers_of(id))
        if (is_output(model_, reader) && std::ranges::all_of(cone_of(reader).variables, [&](VariableId each) {
              return each == reader || cone.contains(each);
            }))
          seeds.push_back(reader);
    cone = dependencies_.cone(seeds, cone.assumptions);
    for (const auto subject : section.subjects)
      if (!std::ranges::includes(cone.variables, outputs_reached_by(changed_by(subject))))
        section.partly_seen.insert(subject);
  }

  const Model& model_;
  bool treat_as_large_;
  Dependencies dependencies_;
  Indexed<VariableId, std::vector<std::size_t>> holders_;
  Indexed<VariableId, bool> is_timed_;
  std::map<VariableId, Cone> output_cones_;
  std::vector<Section> concerns_;
  std::vector<Section> sections_;
};

} // namespace

std::vector<Section> plan_sections(const Model& model, const SectionNeeds& needs) {
  if (model.is_one_table()) return as_one_section();
  SectionPlanner planner(model, needs.treat_as_large);
  if (planner.is_modest(model.variables.ids())) return as_one_section();
  planner.add_subjects(needs.outputs);
  planner.add_checks(needs.min_sil);
  planner.gather();
  if (needs.subsets != SubsetDuty::None) planner.add_subsets(needs.subsets);
  auto sections = planner.finish(needs.outputs);
  return sections.empty() ? as_one_section() : sections;
}

std::vector<Section> plan_wide_sections(const Model& model, const std::set<VariableId>& subjects) {
  SectionPlanner planner(model);
  for (const auto subject : subjects) planner.add_wide_subject(subject);
  planner.gather();
  auto sections = planner.finish(true);
  for (auto& section : sections) section.is_checked_elsewhere = true;
  return sections;
}

SectionModel::SectionModel(Model& whole, const Section& planned)
    : section(planned),
      slice(!planned.is_whole ? std::optional<Slice>(std::in_place, whole, planned.cone) : std::nullopt),
      model(slice ? slice->model : whole) {
  if (!slice) return;
  for (const auto index : section.requirements) slice->add_requirement(whole.requirements[index]);
  for (const auto& condition : section.watched) slice->add_watched(condition);
  if (section.subsets != SubsetDuty::None) slice->add_subsets(section.subsets == SubsetDuty::RiskyOnly);
}

std::string SectionModel::scope_text() const {
  if (!slice) return {};
  std::vector<std::string> names;
  for (const auto& machine : model.machines) names.push_back(machine.name);
  return names.empty() ? ", in a slice without machines" : ", in the slice of " + list_some(names, 4);
}

} // namespace trapline
