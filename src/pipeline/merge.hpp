#pragma once

#include "pipeline/generate.hpp"

namespace trapline {

/// What a shard's suite must say of itself, so that it can be merged.
ShardRecord shard_record(const GenerateOptions& options, const CheckReport& report, const Suite& suite);

struct Merger {
  Suite suite;
  std::size_t tests_dropped = 0;   ///< Each is the same as another test, or as its beginning.
  bool has_unknown_checks = false; ///< No shard decided all that `check` reports.
};

/// Joins all shards of one model, given in any order. Throws InputError or UsageError if they are not exactly that.
Merger merge_shards(std::span<const std::filesystem::path> files, const Control& control);

} // namespace trapline
