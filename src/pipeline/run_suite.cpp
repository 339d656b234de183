#include "pipeline/run_suite.hpp"

#include "model/step_size.hpp"
#include "pipeline/describe.hpp"
#include "pipeline/load.hpp"
#include "pipeline/selection.hpp"
#include "run/c_system.hpp"
#include "run/first_maps.hpp"
#include "run/journal.hpp"
#include "run/modbus_system.hpp"
#include "run/process_system.hpp"
#include "run/runner.hpp"
#include "run/shrinker.hpp"
#include "run/trace_judge.hpp"
#include "suite/suite_file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <mutex>
#include <set>

namespace trapline {
namespace fs = std::filesystem;
namespace {

std::string time_now() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

SourceFile read_map(const fs::path& path) {
  constexpr std::size_t most_megabytes = 8;
  return read_source(path, most_megabytes);
}

/// Part of a cycle cannot be observed, and rounding up would pass a system that is too late.
std::size_t tolerance_in_cycles(const std::string& text, std::optional<double> cycle_ms) {
  const auto digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_decimal(text.substr(0, digits));
  const auto unit_name = trim(std::string_view(text).substr(digits));
  const auto unit = time_unit_named(unit_name);
  if (text.empty() || (number && number->count == 0)) return 0;
  if (!number || (!unit && unit_name != "cycles" && unit_name != "cycle"))
    throw UsageError(
        fmt::format("--tolerance needs a number and a unit, such as 30ms or 3cycles, not '{}'", printable(text)));
  if (unit && !cycle_ms) throw UsageError("the model has no cycle time, so give --tolerance in cycles");
  constexpr double noise = 1e-9;
  constexpr double most = 1e6;
  const auto cycles = to_double(*number) * (unit ? unit->count() * 1000 / cycle_ms.value_or(1) : 1);
  if (cycles > most) throw UsageError("--tolerance is above the limit of 1,000,000 cycles");
  return static_cast<std::size_t>(std::floor(cycles + noise));
}

bool are_alike(const std::vector<Signal>& signals, const Model& model, const std::vector<VariableId>& variables) {
  return std::ranges::equal(signals, variables, [&](const Signal& signal, VariableId id) {
    const auto own = signal_of(model, id);
    return std::tie(signal.name, signal.kind, signal.literals, signal.step) ==
           std::tie(own.name, own.kind, own.literals, own.step);
  });
}

class Run {
public:
  Run(fs::path path, const RunOptions& options, RunReport& report, const Control& control)
      : path_(std::move(path)), options_(options), report_(report), suite_(report.suite), control_(control) {}

  void perform() {
    const bool is_by_model = !options_.trace.empty() && !is_suite_path(path_);
    report_.suite = is_by_model ? suite_or_signals(path_) : read_suite(path_);
    if (!is_by_model && suite_.tests.empty())
      throw InputError(path_.string(), "this suite has no tests, so nothing can pass");
    if (!is_by_model) report_.suite_sha256 = sha256_of_file(suite_file_at(path_));
    report_.command = options_.command;
    report_.started = time_now();
    if (!options_.modbus_map.empty()) rig_ = read_modbus_map(read_map(options_.modbus_map), suite_);
    // The tolerance is in the rig's time, which a map may slow down.
    if (!options_.modbus_map.empty() && !rig_.handshake) report_.suite.cycle_ms = rig_.period.count() * 1000;
    rules_.tolerance = report_.tolerance = tolerance_in_cycles(options_.tolerance, suite_.cycle_ms);
    rules_.own_outputs = [this] {
      std::call_once(model_loading_, [&] { load_model_of_suite(); });
      return own_outputs_.get();
    };
    if (is_by_model && (!options_.tests.empty() || !options_.requirements.empty() || options_.min_sil > 0))
      throw UsageError("only the tests of a suite can be selected, and this is a model");
    if (!is_by_model) tests_ = select_tests(suite_, options_);
    report_.selected = tests_.size();
    if (options_.trace.empty())
      run_on_system();
    else
      judge_trace(is_by_model);
  }

private:
  /// A suite that was written or edited by hand may have none that fits.
  void load_model_of_suite() {
    if (suite_.sources.empty()) return;
    auto model = model_in(suite_, path_);
    if (!are_alike(suite_.inputs, model, model.inputs) || !are_alike(suite_.outputs, model, model.outputs)) return;
    own_outputs_ = std::make_unique<OwnOutputs>(model_.emplace(std::move(model)), suite_);
  }

  const Model& model() {
    rules_.own_outputs();
    if (!model_)
      throw InputError(path_.string(),
                       "this suite does not hold its model, which --shrink needs for the expected outputs");
    return *model_;
  }

  void identify(SystemIdentity identity) {
    if (!options_.map.empty()) identity.add_file(options_.map);
    identity.label = options_.label;
    report_.system = std::move(identity);
  }

  void judge_trace(bool is_by_model) {
    const auto unit = time_unit_named(options_.time_unit);
    if (!unit && !options_.time_unit.empty()) throw UsageError("--time-unit needs ns, us, ms or s");
    RecordedTrace trace(options_.trace, suite_,
                        read_column_map(options_.map.empty() ? SourceFile() : read_map(options_.map), suite_),
                        {options_.time_column, unit});
    SystemIdentity identity{"trace", options_.trace.string()};
    identity.add_file(options_.trace);
    identify(std::move(identity));
    report_.selected = SIZE_MAX;
    report_.finished = time_now();
    if (is_by_model)
      judge_trace_by_model(rules_, model(), trace, report_.results, control_);
    else
      judge_trace_by_tests(rules_, tests_, trace, report_.results, control_);
    report_.selected = report_.results.size();
    report_.finished = time_now();
  }

  SourceFile c_map() const {
    if (!options_.map.empty()) return read_map(options_.map);
    auto [text, gaps] = first_c_map(suite_, options_.c_files, ".");
    if (!gaps.empty())
      throw UsageError(
          fmt::format("the .c and .h files have no one clear match for {}\n  hint: write a map with 'trapline map "
                      "SUITE --c FILE... -o map.toml', "
                      "fill it in, and add --map map.toml",
                      printable(list_some(gaps, 6))));
    options_.on_remark("With no --map, signals were matched with the C code by name; 'trapline map' shows how.");
    return {"(the map that 'trapline map' writes)", std::move(text)};
  }

  SystemFactory prepare_system() {
    const Seconds timeout(options_.timeout_seconds);
    if (!options_.c_files.empty()) {
      program_ = std::make_unique<CProgram>(
          suite_, read_c_map(c_map(), suite_),
          CSources{options_.c_files, options_.compiler_flags, options_.compiler, options_.measures_coverage},
          options_.keep_work, control_);
      if (options_.keep_work)
        options_.on_remark(fmt::format("The harness is kept in {}.", program_->folder.path().string()));
      if (options_.measures_coverage) find_gcov(*program_);
      identify(program_->identity);
      return [=, this] { return make_c_system(suite_, *program_, timeout, control_); };
    }
    if (!options_.modbus_map.empty()) {
      if (!rig_.handshake && options_.tolerance.empty())
        throw UsageError(
            "a rig that runs in real time answers with some delay, and how much is allowed must be stated\n"
            "  hint: add --tolerance, as in --tolerance 30ms, or give the map a [handshake]");
      SystemIdentity identity{"modbus", fmt::format("unit {} at {}, port {}", rig_.unit, rig_.host, rig_.port)};
      identity.add_file(options_.modbus_map);
      identify(std::move(identity));
      return [=, this] { return make_modbus_system(suite_, rig_, timeout, rules_.tolerance, control_); };
    }
    identify(identify_process(options_.command));
    return [=, this] { return std::make_unique<ProcessSystem>(suite_, options_.command, timeout, control_); };
  }

  /// Earlier results stay, selected or not.
  void take_over(const Journal& journal) {
    report_.started = journal.started;
    report_.results = journal.earlier;
    std::set<std::string> done;
    for (const auto& result : journal.earlier) done.insert(result.id);
    std::erase_if(tests_, [&](const Test* test) { return done.contains(test->id); });
    report_.selected = tests_.size() + journal.earlier.size();
    if (options_.resumes) options_.on_remark(fmt::format("Kept {} from before.", count_of(done.size(), "result")));
  }

  void put_in_order() {
    std::map<std::string_view, std::size_t> places;
    for (const auto& test : suite_.tests) places.emplace(test.id, places.size());
    std::ranges::stable_sort(report_.results, {}, [&](const TestResult& result) { return places[result.id]; });
    report_.finished = time_now();
  }

  void run_on_system() {
    if (options_.shrinks) model();
    const auto make_system = prepare_system();
    std::optional<Journal> journal;
    if (!options_.results.empty())
      take_over(journal.emplace(options_.results, report_, options_.resumes, !options_.modbus_map.empty()));
    const auto keep = [&](TestResult result) {
      const auto& kept = report_.results.emplace_back(std::move(result));
      if (journal) journal->add(kept);
    };
    try {
      report_.log = run_tests(rules_, tests_, make_system, options_.jobs, keep, control_);
    } catch (...) {
      put_in_order();
      throw;
    }
    put_in_order();
    // Before shrinking, whose runs are not the suite's.
    if (options_.measures_coverage) report_.coverage = read_coverage(*program_, control_);
    if (options_.shrinks) shrink_failures(make_system);
  }

  void shrink_failures(const SystemFactory& make_system) {
    constexpr std::size_t most_shrunk = 10;
    std::vector<TestResult*> bad;
    for (auto& result : report_.results)
      if (result.verdict != TestVerdict::Pass && result.cycle > 0 && result.saved.empty() && bad.size() < most_shrunk)
        bad.push_back(&result);
    const auto system = make_system();
    use_system(*system, [&] {
      for (auto* const result : bad)
        result->shrunk =
            shrink(rules_, model(), *std::ranges::find(suite_.tests, result->id, &Test::id), *result, *system,
                   deadline_in(Seconds(options_.shrink_seconds) / static_cast<double>(bad.size())), control_);
    });
  }

  fs::path path_;
  const RunOptions& options_;
  RunReport& report_;
  const Suite& suite_;
  const Control& control_;
  Rules rules_{suite_};
  std::vector<const Test*> tests_;
  std::once_flag model_loading_;
  std::optional<Model> model_;
  std::unique_ptr<OwnOutputs> own_outputs_;
  std::unique_ptr<CProgram> program_;
  ModbusMap rig_;
};

} // namespace

void run_suite(const fs::path& suite_or_model, const RunOptions& options, RunReport& report, const Control& control) {
  Run(suite_or_model, options, report, control).perform();
}

Suite suite_or_signals(const fs::path& suite_or_model) {
  if (is_suite_path(suite_or_model)) return read_suite(suite_or_model);
  auto model = load_model(suite_or_model);
  CheckReport unchecked;
  for (const auto& requirement : model.requirements)
    unchecked.requirements.push_back({unchecked.requirements.size(), instantiate(model, requirement)});
  return describe_model(model, unchecked);
}

} // namespace trapline
