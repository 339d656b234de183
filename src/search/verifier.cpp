#include "search/verifier.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace trapline {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t first_depth_limit = 20'000;
constexpr std::size_t deepest = 1'000'000'000;

[[noreturn]] void fail(const std::string& what, const ProcessResult& result) {
  constexpr std::size_t most_shown = 600;
  const auto said = std::string(trim(result.errors + result.output).substr(0, most_shown));
  throw ToolError(fmt::format("{}: it {}{}\n  hint: --keep-work keeps the files that it was given", what,
                              result.status ? result.status->describe() : "did not finish",
                              said.empty() ? "" : ", saying:\n" + said));
}

/// A table that is too large takes longer to clear than a small search takes. pan grows one that is too small.
int hash_bits(const PanJob& job) {
  const auto affordable = std::log2(static_cast<double>(job.memory_limit)) - 6;
  return static_cast<int>(std::clamp(std::min(std::ceil(std::log2(job.expected_states + 1)), affordable), 10.0, 20.0));
}

} // namespace

Verifier::Verifier(const SearchContext& context, PromelaProgram program)
    : context_(context), program_(std::move(program)),
      folder_(make_unique_directory(context.work->path(), program_.claim_count > 0 ? "claims" : "search")) {}

Verifier::~Verifier() {
  std::error_code ignored;
  if (!context_.settings.keep_work) fs::remove_all(folder_, ignored);
}

bool Verifier::translate(Deadline deadline) {
  write_file(folder_ / "model.pml", program_.text);
  for (const auto& [name, text] : program_.includes) write_file(folder_ / name, text);
  // -o2 keeps variables that only embedded C reads; -o3 merges no statements; -Pcat needs no preprocessor.
  const auto result = run_process({context_.tools.spin, {"-o2", "-o3", "-Pcommand -p cat", "-a", "model.pml"}, folder_},
                                  deadline, context_.control);
  if (result.status && (!result.status->succeeded() || !fs::exists(folder_ / "pan.c")))
    fail(fmt::format("SPIN ({}) could not translate the model", context_.tools.spin.string()), result);
  return result.status.has_value();
}

ProcessResult Verifier::compile(const fs::path& compiler, std::vector<std::string> flags, Deadline deadline) {
  flags.insert(flags.end(),
               {"-w", "-DNOREDUCE", fmt::format("-DVECTORSZ={}", vector_size(program_.variable_count)), "pan.c"});
  if (program_.claim_count == 0) flags.emplace_back("-DSAFETY");
  if (program_.is_breadth_first) flags.emplace_back("-DBFS");
  return run_process({compiler, flags, folder_}, deadline, context_.control);
}

std::optional<Verifier::Binary> Verifier::binary(bool optimised, Deadline deadline) {
  const std::scoped_lock lock(mutex_);
  if (binary_ && (binary_->is_final || !optimised)) return binary_;
  if (!binary_ && !translate(deadline)) return std::nullopt;
  const auto& [spin, tcc, optimising] = context_.tools;
  const auto* const name = optimised ? "pan-optimised" : "pan";
  const bool try_tcc = tcc && !optimised;
  ProcessResult result;
  if (try_tcc) result = compile(*tcc, {"-o", name}, deadline);
  // tcc gives up on very deep expressions.
  if (optimising && (!try_tcc || (result.status && !result.status->succeeded())))
    result = compile(*optimising, {optimised ? "-O2" : "-O0", "-o", name}, deadline);
  if (!result.status) return std::nullopt;
  if (!result.status->succeeded())
    fail("the C compiler could not build SPIN's verifier (are the C headers installed? On Debian: libc6-dev)", result);
  return binary_ = Binary{folder_ / name, optimised || !optimising};
}

std::string Verifier::replay(const Binary& pan, const fs::path& folder, const std::string& claim) const {
  Command command{pan.path, {"-S", "-w10"}, folder};
  if (program_.claim_count > 1) command.arguments.insert(command.arguments.end(), {"-N", claim});
  const auto result = run_process(command, Deadline::max(), context_.control);
  if (!result.status || !result.status->succeeded()) fail("SPIN could not replay its counterexample", result);
  return result.output;
}

PanRun Verifier::run(const PanJob& job) {
  const auto folder = make_unique_directory(folder_, "run");
  write_file(folder / "job", job.job_file);
  // A search that runs for about as long as an optimising compiler would is worth one.
  const Seconds patience(1.5 + static_cast<double>(program_.text.size()) / 200'000);
  const auto affordable = std::min(job.memory_limit / 128, deepest);
  // Only a depth-first search sets aside memory for its depth.
  auto depth =
      program_.is_breadth_first ? deepest : std::max(first_depth_limit, std::min(job.expected_depth, affordable));
  for (bool optimised = false;;) {
    const auto pan = binary(optimised, job.deadline);
    if (!pan) return {{.reason = std::string(time_limit_reason)}};
    // -b makes the depth limit stop the search, instead of cutting it silently.
    Command command{pan->path,
                    {"-n", "-b", fmt::format("-m{}", depth), fmt::format("-w{}", hash_bits(job))},
                    folder,
                    job.memory_limit};
    if (program_.claim_count > 0) command.arguments.emplace_back("-a");
    // With one claim, -N draws a warning, and a proof allows none.
    if (program_.claim_count > 1) command.arguments.insert(command.arguments.end(), {"-N", job.claim});
    const bool may_switch = !pan->is_final && deadline_in(4 * patience) < job.deadline;
    const auto stop = may_switch ? deadline_in(patience) : job.deadline;
    const auto result = run_process(command, stop, context_.control, job.listen ? job.listen() : DataReceiver{});
    if (!result.status && may_switch && Clock::now() >= stop) {
      optimised = true;
      continue;
    }
    auto report = read_pan_report(result, job.claim);
    if (result.status && !result.status->succeeded() && report.reason != memory_limit_reason)
      fail("SPIN's search failed", result);
    if (report.outcome == PanReport::Outcome::TooDeep) {
      if (depth >= affordable) return {{.reason = std::string(memory_limit_reason)}};
      depth = std::min(depth * 16, affordable);
      continue;
    }
    const bool matched = report.outcome == PanReport::Outcome::ClaimMatched;
    return {std::move(report), matched ? replay(*pan, folder, job.claim) : ""};
  }
}

} // namespace trapline
