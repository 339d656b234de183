#pragma once

#include "pipeline/run_options.hpp"
#include "pipeline/shard.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace trapline::cli {

enum class Subcommand { Check, Generate, Run, Simulate, Export, Mutate, Merge, Map };

/// The command line, read but not yet judged.
struct Arguments {
  Subcommand subcommand = Subcommand::Check;
  std::vector<std::string> files;
  std::string output;
  bool json = false;

  unsigned jobs = 1;
  std::uint64_t seed = 1;
  double time_limit_seconds = 300;
  std::size_t memory_limit_bytes = 0; ///< 0 for the default.
  bool keep_work = false;
  int min_sil = 0;

  std::vector<std::string> cover;
  std::size_t max_length = SIZE_MAX;
  std::optional<std::int64_t> hold;
  std::optional<int> complete;
  std::string extend;
  std::optional<Shard> shard;

  std::size_t most_mutants = 2000;
  bool skip_gaps = false;

  RunOptions run;
  std::string log;
  std::string junit;
  bool maps_modbus = false;
  bool maps_trace = false;

  std::string inputs; ///< The second file of `simulate` and `mutate`.
  std::string format;
  std::optional<std::string> goal;
};

/// Empty if the user asked for help or the version, which is then printed. Throws UsageError.
std::optional<Arguments> parse_arguments(std::vector<std::string> words);

} // namespace trapline::cli
