#include "run/judge.hpp"

#include "suite/signal_json.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline {
namespace {

constexpr std::size_t rows_before = 5;
constexpr std::size_t cycles_after = 2;

} // namespace

Judge::Judge(const Rules& rules, const Test* test)
    : rules_(rules), test_(test), matchers_(rules.suite.outputs.size(), OutputMatcher(rules.tolerance)),
      has_gone_wrong_(matchers_.size()) {
  if (test == nullptr) start_watch();
}

void Judge::observe(const Step& expected, const Readings& actual) { judge(expected, actual, false); }
void Judge::observe_late(const Step& last, const Readings& actual) { judge(last, actual, true); }

bool Judge::is_waiting() const { return !has_failed() && std::ranges::any_of(matchers_, &OutputMatcher::is_waiting); }
bool Judge::wants_more() const { return cycles_kept_after_ < cycles_after || watch_; }

void Judge::judge(const Step& expected, const Readings& actual, bool only_awaited) {
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < matchers_.size(); ++i) {
    if (has_gone_wrong_[i] || (only_awaited && !matchers_[i].is_waiting())) continue;
    const bool is_specified = expected.outputs[i] != unspecified;
    if (is_specified && actual[i].is_missing())
      throw SystemFailure(fmt::format("the system gave no output '{}'", rules_.suite.outputs[i].name));
    has_compared_ = has_compared_ || is_specified;
    if (matchers_[i].accepts(cycle_ + 1, expected.outputs[i], actual[i].value)) continue;
    has_gone_wrong_[i] = true;
    wrong.push_back(i);
  }
  ++cycle_;
  if (!has_failed() && !wrong.empty() && test_ != nullptr) start_watch();
  watch(expected, &actual);
  if (has_failed()) {
    if (cycles_kept_after_ < cycles_after) remember(expected, actual, cycles_kept_after_++ > 0);
  } else if (!wrong.empty() || !violations_.empty()) {
    fail(expected, actual, std::move(wrong));
  } else {
    remember(expected, actual, true);
  }
}

void Judge::remember(const Step& expected, const Readings& actual, bool may_merge) {
  if (may_merge && !recent_.empty()) {
    auto& last = recent_.back();
    if (last.step.inputs == expected.inputs && last.step.outputs == expected.outputs && last.actual == actual) {
      ++last.step.cycles;
      return;
    }
  }
  // The oldest row is used again, since this happens in nearly every cycle.
  if (recent_.size() == rows_before && may_merge && !has_failed())
    std::ranges::rotate(recent_, recent_.begin() + 1);
  else
    recent_.emplace_back();
  auto& row = recent_.back();
  row.first = cycle_;
  row.step = expected;
  row.step.cycles = 1;
  row.actual = actual;
}

void Judge::fail(const Step& expected, const Readings& actual, std::vector<std::size_t> wrong) {
  remember(expected, actual, false);
  std::vector<std::string> differences;
  for (const auto output : wrong) {
    const auto& signal = rules_.suite.outputs[output];
    const auto due = recent_.back().step.outputs[output] = matchers_[output].due();
    const auto& [value, json] = actual[output];
    differences.push_back(fmt::format("{} is {}, expected {}", signal.name,
                                      value == unspecified ? json : json_of(signal, value).dump(),
                                      due == unspecified ? "a change" : json_of(signal, due).dump()));
  }
  result_ = {.verdict = TestVerdict::Fail,
             .cycle = cycle_,
             .message = list_some(differences, 4),
             .failure = Failure{.wrong_row = recent_.size() - 1, .wrong_outputs = std::move(wrong)}};
  if (differences.empty())
    result_.message = fmt::format("the system does as the model does, and both violate {}", violations_[0].requirement);
  else if (rules_.tolerance > 0)
    result_.message += fmt::format(" (with a tolerance of {})", count_of(rules_.tolerance, "cycle"));
}

/// Catches up with the cycles of the test that went well.
void Judge::start_watch() {
  own_outputs_ = rules_.own_outputs();
  if (own_outputs_ == nullptr) return;
  watch_.emplace(own_outputs_->new_watch());
  if (test_ == nullptr) return;
  auto step = test_->steps.begin();
  for (std::size_t repeats = 0; watch_ && watched_until_ + 1 < cycle_;) {
    watch(*step, nullptr);
    if (++repeats == step->cycles && std::next(step) != test_->steps.end())
      std::tie(step, repeats) = std::pair(std::next(step), 0);
  }
}

/// An output that is late but within the tolerance counts as on time.
void Judge::watch(const Step& expected, const Readings* actual) {
  if (!watch_) return;
  watched_values_ = expected.inputs;
  bool has_left_the_model = false;
  for (std::size_t i = 0; i < matchers_.size(); ++i) {
    const bool is_own = actual != nullptr && has_gone_wrong_[i];
    has_left_the_model = has_left_the_model || is_own;
    // No requirement can read an output that the model may leave open.
    const auto usual = expected.outputs[i] == unspecified ? rules_.suite.outputs[i].range.low : expected.outputs[i];
    watched_values_.push_back(is_own && expected.outputs[i] != unspecified ? (*actual)[i].value : usual);
  }
  const auto [result, violated] = watch_->step(watched_values_);
  if (!result.succeeded()) {
    watch_.reset();
    return;
  }
  ++watched_until_;
  for (const auto requirement : violated)
    if (!has_left_the_model || !own_outputs_->reads_internals(requirement))
      violations_.push_back({own_outputs_->id_of(requirement), watched_until_});
}

TestResult Judge::conclude(const std::optional<std::string>& error) {
  if (auto& failure = result_.failure) {
    failure->around = std::move(recent_);
    failure->violations = std::move(violations_);
    failure->watched_until = watched_until_;
    if (own_outputs_ != nullptr) failure->undecidable = own_outputs_->undecidable();
  } else if (error || !has_compared_) {
    result_ = {.cycle = cycle_ + (error ? 1 : 0),
               .message = error.value_or("the test expects no output, so there was nothing to compare")};
  } else {
    result_.verdict = TestVerdict::Pass;
  }
  result_.cycles_run = cycle_;
  return std::move(result_);
}

} // namespace trapline
