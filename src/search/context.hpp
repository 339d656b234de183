#pragma once

#include "search/settings.hpp"
#include "search/toolchain.hpp"
#include "support/files.hpp"

#include <memory>

namespace trapline {

/// What all the searches of one model share.
struct SearchContext {
  SearchContext(const SearchSettings& chosen, Control controlled_by)
      : settings(chosen), control(std::move(controlled_by)), tools(find_toolchain()),
        work(std::make_shared<WorkDirectory>(chosen.keep_work != nullptr)), deadline(deadline_in(chosen.time_limit)) {
    if (chosen.keep_work) chosen.keep_work(work->path());
  }

  SearchSettings settings;
  Control control;
  Toolchain tools;
  std::shared_ptr<const WorkDirectory> work;
  Deadline deadline;

  /// When this fraction of the time that is left will have passed.
  Deadline after_share(double fraction) const { return deadline_in(Seconds(deadline - Clock::now()) * fraction); }

  /// For each of `tasks` pieces of work that share the cores and the memory. They report no progress of their own.
  SearchContext shared_by(std::size_t tasks) const {
    auto share = *this;
    if (tasks < 2) return share;
    share.settings.memory_limit /= std::min<std::size_t>(tasks, settings.jobs);
    // A few tasks may be very unequal, so each may still use every core.
    if (tasks > settings.jobs) share.settings.jobs = 1;
    share.control.on_progress = nullptr;
    return share;
  }
};

} // namespace trapline
