#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/tally.hpp"

namespace trapline::cli {

/// The work on one model.
struct ModelJob {
  const std::string& file;
  const Arguments& arguments; ///< With this model's share of the cores and the memory.
  Console& console;
  Json& result;
  Tally& tally;
};

/// Does a job for each file, several at once, going on after one fails. Prints each one's output whole and in order,
/// and then, if there are `several`, a summary.
Exit for_each_model(const std::vector<std::string>& files, bool several, const Arguments& arguments, Console& console,
                    const std::function<Exit(const ModelJob&)>& job);

} // namespace trapline::cli
