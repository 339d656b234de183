#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace trapline {

void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (auto index = next++; index < count; index = next++) task(index);
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (std::size_t i = 1; i < std::min<std::size_t>(jobs, count); ++i) helpers.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

std::vector<TaskRange> batches_for(std::size_t count, unsigned jobs, std::size_t longest) {
  const auto batch_count = std::min<std::size_t>(count, (count + longest * jobs - 1) / (longest * jobs) * jobs);
  std::vector<TaskRange> batches;
  batches.reserve(batch_count);
  for (std::size_t i = 0; i < batch_count; ++i)
    batches.push_back({i * count / batch_count, (i + 1) * count / batch_count});
  return batches;
}

} // namespace trapline
