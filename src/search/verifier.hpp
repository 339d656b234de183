#pragma once

#include "search/context.hpp"
#include "search/pan_report.hpp"
#include "search/promela.hpp"

#include <mutex>

namespace trapline {

struct PanJob {
  std::string claim; ///< Empty for a program with none.
  std::string job_file;
  double expected_states = 0;
  std::size_t expected_depth = 0;
  std::size_t memory_limit = 0;
  Deadline deadline;
  /// Called before each attempt, since a search may be started again with a deeper stack or a faster program.
  std::function<DataReceiver()> listen;
};

struct PanRun {
  PanReport report;
  std::string replay; ///< What the trail prints, if the claim matched.
};

/// One Promela program, compiled once and run for many jobs, from any thread.
class Verifier {
public:
  Verifier(const SearchContext& context, PromelaProgram program);
  ~Verifier();
  Verifier(const Verifier&) = delete;
  Verifier& operator=(const Verifier&) = delete;

  /// Throws ToolError if SPIN, the compiler or pan fails.
  PanRun run(const PanJob& job);

private:
  struct Binary {
    std::filesystem::path path;
    bool is_final; ///< No faster one can be had.
  };

  /// Empty if the time ran out.
  std::optional<Binary> binary(bool optimised, Deadline deadline);
  bool translate(Deadline deadline);
  ProcessResult compile(const std::filesystem::path& compiler, std::vector<std::string> flags, Deadline deadline);
  std::string replay(const Binary& pan, const std::filesystem::path& folder, const std::string& claim) const;

  const SearchContext& context_;
  PromelaProgram program_;
  std::filesystem::path folder_;
  std::mutex mutex_;
  std::optional<Binary> binary_;
};

} // namespace trapline
