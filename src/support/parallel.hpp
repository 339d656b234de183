#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace trapline {

/// Calls `task` with each index below `count`, on up to `jobs` threads. The first exception stops further calls and is
/// thrown again here.
void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& task);

struct TaskRange {
  std::size_t first;
  std::size_t end;
};

/// Splits tasks that are cheaper together into batches: at least one for each job, and none very long.
std::vector<TaskRange> batches_for(std::size_t count, unsigned jobs, std::size_t longest = 32);

} // namespace trapline
