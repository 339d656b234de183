#pragma once

#include "cli/batch.hpp"

namespace trapline::cli {

/// Writes the suite's file, and reports what it holds.
void deliver(const Suite& suite, const std::filesystem::path& path, const ModelJob& job);

/// A warning that the suite is not whole, or nothing if it is.
std::string shard_text(const Suite& suite);
Json shard_json(const ShardRecord& shard);

} // namespace trapline::cli
