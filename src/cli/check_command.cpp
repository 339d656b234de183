#include "cli/batch.hpp"
#include "cli/check_output.hpp"
#include "cli/commands.hpp"
#include "pipeline/load.hpp"

namespace trapline::cli {

Exit check_command(const Arguments& arguments, Console& console) {
  return for_each_model(arguments.files, arguments.files.size() > 1, arguments, console, [](const ModelJob& job) {
    auto model = load_model(job.file);
    const auto report = check_model(model, check_options(job.arguments, job.console), job.console.control());
    present(model, report, job.console, job.result);
    job.tally.add(report);
    return exit_for(report);
  });
}

} // namespace trapline::cli
