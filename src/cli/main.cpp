#include "cli/commands.hpp"

#include <nlohmann/json.hpp>

#include <csignal>

namespace trapline::cli {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<bool> stop_requested;
std::atomic<int> stop_signal;

void request_stop(int signal) {
  stop_signal = signal;
  stop_requested = true;
}

/// Work then ends by an exception, which removes every child process and scratch file on its way out.
void catch_signals() {
  struct sigaction action{};
  action.sa_handler = request_stop;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    // Under nohup, a hang-up must stay ignored.
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

Exit dispatch(const Arguments& arguments, Console& console) {
  switch (arguments.subcommand) {
  case Subcommand::Check: return check_command(arguments, console);
  case Subcommand::Generate: return generate_command(arguments, console);
  case Subcommand::Merge: return merge_command(arguments, console);
  case Subcommand::Run: return run_command(arguments, console);
  case Subcommand::Map: return map_command(arguments, console);
  case Subcommand::Simulate: return simulate_command(arguments, console);
  case Subcommand::Export: return export_command(arguments, console);
  case Subcommand::Mutate: return mutate_command(arguments, console);
  }
  return Exit::Broken;
}

Exit run(const std::vector<std::string>& words) {
  const auto own_words_end = std::ranges::find(words, "--");
  Console console(std::find(words.begin(), own_words_end, "--json") != own_words_end, stop_requested);
  Json failure;
  const auto exit = console.guard(failure, [&] {
    const auto arguments = parse_arguments(words);
    const auto result = arguments ? dispatch(*arguments, console) : Exit::Done;
    console.flush();
    return result;
  });
  if (!failure.is_null()) console.answer(failure);
  return exit;
}

} // namespace
} // namespace trapline::cli

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): Console::guard catches what a command throws.
  using namespace trapline::cli;
  catch_signals();
  const auto exit = run({argv + 1, argv + argc});
  if (exit != Exit::Interrupted) return static_cast<int>(exit);
  // Dying of the signal lets a calling script stop too.
  std::fflush(stdout);
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
  return static_cast<int>(exit);
}
