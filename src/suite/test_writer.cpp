#include "suite/test_writer.hpp"

#include "model/printer.hpp"
#include "support/hash.hpp"

namespace trapline {
namespace {

std::string content_hash(const Model& model, const Test& test) {
  std::string content;
  for (const auto& step : test.steps) {
    for (std::size_t i = 0; i < step.inputs.size(); ++i)
      content += value_text(model, model.variables[model.inputs[i]].type, step.inputs[i]) + ",";
    for (std::size_t i = 0; i < step.outputs.size(); ++i)
      content += value_text(model, model.variables[model.outputs[i]].type, step.outputs[i]) + ",";
    content += std::to_string(step.cycles) + "\n";
  }
  return sha256(content);
}

} // namespace

TestWriter::TestWriter(const TargetSearch& search, const Replayer& replayer, const Trials& trials)
    : search_(search), replayer_(replayer), watch_(trials), credits_(search.targets().size()),
      trial_credits_(trials.all().size()) {
  for (std::size_t target = 0; target < credits_.size(); ++target)
    if (std::holds_alternative<ExprId>(search.targets()[target])) formula_targets_.push_back(target);
}

void TestWriter::add(const Route& route) {
  add_test([&](const Replayer::Observer& observer) { return replayer_.run(search_.graph(), route, observer); });
}

void TestWriter::add(const Trace& trace) {
  add_test([&](const Replayer::Observer& observer) { return replayer_.run(trace, observer); });
}

void TestWriter::add_if_of_use(const Trace& trace) {
  const auto before = credit_count_;
  add(trace);
  if (credit_count_ == before) tests_.pop_back();
}

void TestWriter::grant(std::size_t target, std::size_t cycle_index) {
  if (search_.finding(target).answer == Answer::Absent)
    fail_cross_check("a test does what the search proved impossible");
  grant(credits_[target], cycle_index);
}

void TestWriter::grant(std::optional<Credit>& credit, std::size_t cycle_index) {
  if (credit) return;
  credit = {tests_.size(), cycle_index + 1};
  ++credit_count_;
}

void TestWriter::add_test(const std::function<Recording(const Replayer::Observer&)>& replay) {
  const auto& model = search_.encoding().model;
  Test test;
  watch_.start_test();
  auto before = replayer_.interpreter().initial();
  const auto recording = replay([&](std::size_t index, const Snapshot& snapshot) {
    append_cycle(test, model, snapshot);
    const auto label = search_.encoding().label_of(snapshot);
    search_.cycle_targets().for_each_met(label, [&](std::size_t target) { grant(target, index); });
    if (trial_credits_.empty()) return;
    for (const auto trial : watch_.observe(before, test.steps.back().inputs, snapshot, label))
      grant(trial_credits_[trial], index);
    before = snapshot;
  });
  for (const auto target : formula_targets_)
    if (const auto shown =
            credits_[target] ? std::nullopt : recording.shows(std::get<ExprId>(search_.targets()[target])))
      grant(target, *shown);
  tests_.push_back(std::move(test));
}

void name_tests(const Model& model, std::span<Test> tests) {
  std::set<std::string> ids;
  for (const auto& test : tests) ids.insert(test.id);
  for (auto& test : tests) {
    if (!test.id.empty()) continue;
    const auto hash = content_hash(model, test);
    for (std::size_t digits = 8; test.id.empty() || !ids.insert(test.id).second; ++digits)
      test.id = digits <= hash.size() ? "t" + hash.substr(0, digits) : test.id + "+";
  }
}

} // namespace trapline
