#pragma once

#include "search/promela_logging.hpp"
#include "search/verifier.hpp"

namespace trapline {

/// One model's place in a verifier that may hold several.
class LoggingVerifier {
public:
  /// From any thread. The first run compiles. `tables` are the monitors or the guide's tables.
  PanReport run(const std::vector<Word>& tables, std::optional<std::size_t> most_cycles, PanJob job) const;

private:
  friend class SharedCompiler;
  struct Batch;

  std::shared_ptr<Batch> batch_;
  std::vector<Word> header_;
};

/// Translating and compiling take longer than searching a small slice, so slices that are added before any of them runs
/// go into one verifier.
class SharedCompiler {
public:
  explicit SharedCompiler(const SearchContext& context) : context_(context) {}
  LoggingVerifier add(const Encoding& encoding, Steering steering, const FreeTimers& free_timers = {});

private:
  const SearchContext& context_;
  std::map<Steering, std::shared_ptr<LoggingVerifier::Batch>> open_;
};

} // namespace trapline
