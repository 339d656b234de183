#include "cli/arguments.hpp"

#include "support/diagnostics.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <thread>

namespace trapline::cli {
namespace {

constexpr auto exit_codes = R"(Exit codes:
  0  done, and nothing found
  1  a finding: a requirement violated or vacuous, an error in the model, a test failed
  2  bad usage or a bad file
  3  incomplete: something is unknown
  4  a tool or the system under test could not be run, or an internal cross-check failed)";

CLI::Option* add_seconds(CLI::App& command, const std::string& name, double& seconds, const std::string& help) {
  const std::map<std::string, double> units{{"ms", 0.001}, {"s", 1}, {"min", 60}, {"h", 3600}};
  return command.add_option(name, seconds, help)
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->check(CLI::Range(1e-6, 1e8).description(""))
      ->type_name("SECONDS")
      ->capture_default_str();
}

Shard parse_shard(std::string_view text) {
  const auto slash = text.find('/');
  const auto number = parse_integer(text.substr(0, slash)).value_or(0);
  const auto count = slash == std::string_view::npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0);
  if (number < 1 || number > count || count > INT32_MAX)
    throw UsageError(
        fmt::format("--shard needs I/N with I from 1 to N, not '{}'\n  hint: the shards of 3 are 1/3, 2/3 and 3/3",
                    printable(text)));
  return {static_cast<std::size_t>(number - 1), static_cast<std::size_t>(count)};
}

void add_search_options(CLI::App& command, Arguments& arguments) {
  const std::map<std::string, double> units{{"m", 1}, {"mb", 1}, {"mib", 1}, {"g", 1024}, {"gb", 1024}, {"gib", 1024}};
  command
      .add_option("-j,--jobs", arguments.jobs, "Models and searches to work on at once (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  command.add_option("--seed", arguments.seed, "Seed for all that is random")->type_name("N")->capture_default_str();
  add_seconds(command, "--time-limit", arguments.time_limit_seconds,
              "Time for the searches of one model; also 90s, 5min");
  command
      .add_option_function<double>(
          "--memory-limit",
          [&](double megabytes) { arguments.memory_limit_bytes = static_cast<std::size_t>(megabytes * 1024 * 1024); },
          "Memory for all searches at once; also 2G (default: 4096)")
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->check(CLI::Range(1.0, 1e8).description(""))
      ->type_name("MB");
  command.add_flag("--keep-work", arguments.keep_work, "Keep the Promela and SPIN's files, and say where");
  command.add_option("--min-sil", arguments.min_sil, "Keep only the requirements of this SIL and above")
      ->check(CLI::Range(1, 4).description(""))
      ->type_name("N");
}

void add_suite_options(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--cover", arguments.cover,
                  "The kinds of goal (default: all that apply): requirements, subsets, states, transitions, "
                  "conditions, boundaries, timers, targets, history, mutants")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("KIND,...");
  command
      .add_option("--hold", arguments.hold,
                  "Cycles that a long stay lasts (default: 260, which wraps an 8-bit counter)")
      ->check(CLI::Range(1, 200'000).description(""))
      ->type_name("N");
  command.add_option("--complete", arguments.complete, "Find every wrong implementation with at most K more states")
      ->check(CLI::Range(0, 20).description(""))
      ->type_name("K");
  command.add_option("--max-length", arguments.max_length, "The most cycles in one test")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->type_name("N");
}

void add_path(CLI::App& command, const std::string& name, std::filesystem::path& path, const std::string& help) {
  command.add_option_function<std::string>(
             name, [&](const std::string& text) { path = text; }, help)
      ->type_name("FILE");
}

void add_c_files(CLI::App& command, RunOptions& options, const std::string& help) {
  command
      .add_option_function<std::vector<std::string>>(
          "--c", [&](const std::vector<std::string>& files) { options.c_files.assign(files.begin(), files.end()); },
          help)
      ->type_name("FILE");
}

void add_system_options(CLI::App& run, RunOptions& options) {
  add_c_files(run, options, "Compile these with a harness; flags for the compiler go after --");
  add_path(run, "--modbus", options.modbus_map, "Drive the rig that this map describes");
  add_path(run, "--trace", options.trace, "Judge this recording, in CSV");
  add_path(run, "--map", options.map, "Where the C code or the recording has each signal; see 'trapline map'");
  run.add_option("--cc", options.compiler, "The C compiler (default: gcc)")->type_name("PROGRAM");
  run.add_flag("--coverage", options.measures_coverage, "Report gcov's line and branch coverage of the C code");
  run.add_flag("--keep-work", options.keep_work, "Keep the compiled harness, and say where");
  run.add_option("--time-column", options.time_column, "The heading of the recording's times, or none")
      ->type_name("NAME");
  run.add_option("--time-unit", options.time_unit, "Of the recording's times, if it does not say: ns, us, ms or s")
      ->type_name("UNIT");
  run.add_option("--tolerance", options.tolerance, "How late an output may change: 30ms, 3cycles")->type_name("TIME");
  add_seconds(run, "--timeout", options.timeout_seconds, "Time for each cycle or reply");
  run.add_option("--label", options.label, "Your name for the system, such as a serial number, for the results")
      ->type_name("TEXT");
}

void add_run_options(CLI::App& run, Arguments& arguments) {
  auto& options = arguments.run;
  run.add_option("--test", options.tests, "Run these tests")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ID,...");
  run.add_option("--requirement", options.requirements, "Run the tests of these requirements")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ID,...");
  run.add_option("--min-sil", options.min_sil, "Run the tests of the requirements of this SIL and above")
      ->check(CLI::Range(1, 4).description(""))
      ->type_name("N");
  run.add_option("-j,--jobs", options.jobs, "Copies of the system to run at once (default: 1)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  run.add_flag("--shrink", options.shrinks, "Look for a short sequence that fails in the same way");
  add_seconds(run, "--time-limit", options.shrink_seconds, "Time for --shrink");
  run.add_option("-o,--output", arguments.output, "Write the results, as JSON; each is kept as it comes")
      ->type_name("FILE");
  run.add_flag("--resume", options.resumes, "Keep the passes and failures in -o FILE, and run the rest");
  run.add_option("--junit", arguments.junit, "Also write the results for a CI server")->type_name("FILE");
  run.add_option("--log", arguments.log, "Where to keep what the system prints (default: system.log beside the suite)")
      ->type_name("FILE");
}

void describe(CLI::App& app, Arguments& arguments) {
  const auto add = [&](Subcommand which, const std::string& name, const std::string& help,
                       const std::string& example) -> CLI::App& {
    auto& command = *app.add_subcommand(name, help);
    command.callback([&arguments, which] { arguments.subcommand = which; });
    command.add_flag("--json", arguments.json, "Print one JSON object, and nothing else");
    return *command.footer("Example: trapline " + name + " " + example);
  };
  const auto add_file = [&](CLI::App& command, const std::string& name, const std::string& help) {
    command.add_option_function<std::string>(
               name, [&](const std::string& file) { arguments.files = {file}; }, help)
        ->required()
        ->type_name("");
  };

  auto& check = add(Subcommand::Check, "check",
                    "Verify each requirement, and look for errors and dead logic in the model", "press.sfm");
  check.add_option("MODEL", arguments.files, "Models: .sfm, .dot or .kiss2")->required()->type_name("");
  add_search_options(check, arguments);

  auto& generate = add(Subcommand::Generate, "generate", "Check, then write a test suite", "press.sfm -o tests");
  generate.add_option("MODEL", arguments.files, "Models: .sfm, .dot or .kiss2")->required()->type_name("");
  generate
      .add_option("-o,--output", arguments.output, "Write DIR/suite.json; with several models, DIR/NAME/suite.json")
      ->required()
      ->type_name("DIR");
  generate
      .add_option("--extend", arguments.extend,
                  "Keep the tests of this suite that are still right, and add what is missing")
      ->type_name("SUITE");
  generate
      .add_option_function<std::string>(
          "--shard", [&](const std::string& text) { arguments.shard = parse_shard(text); },
          "Work on share I of N of the goals; 'merge' joins the results")
      ->type_name("I/N");
  add_suite_options(generate, arguments);
  add_search_options(generate, arguments);

  auto& merge = add(Subcommand::Merge, "merge", "Join the results of 'generate --shard'", "shard1 shard2 -o tests");
  merge.add_option("DIR", arguments.files, "The folder of each shard")->required()->type_name("");
  merge.add_option("-o,--output", arguments.output, "Write DIR/suite.json; with several models, DIR/NAME/suite.json")
      ->required()
      ->type_name("DIR");

  auto& run = add(Subcommand::Run, "run", "Run a suite on C code, a program, a rig or a recording",
                  "tests --c press.c -- -Iinclude\n         trapline run tests -- ./press --simulated");
  add_file(run, "SUITE", "suite.json, or its folder; with --trace, also a model");
  add_system_options(run, arguments.run);
  add_run_options(run, arguments);

  auto& map =
      add(Subcommand::Map, "map", "Write a first mapping file for 'run', to edit", "tests --c press.c -o press.toml");
  add_file(map, "SUITE", "A suite or a model");
  add_c_files(map, arguments.run, "Match the signals by name with what these files declare");
  map.add_flag("--modbus", arguments.maps_modbus, "For a rig");
  map.add_flag("--trace", arguments.maps_trace, "For a recording whose headings or numbers differ from the model's");
  map.add_option("-o,--output", arguments.output, "The file to write (default: standard output)")->type_name("FILE");

  auto& simulate =
      add(Subcommand::Simulate, "simulate", "Step through a model, from a file or at a prompt", "press.sfm inputs.csv");
  add_file(simulate, "MODEL", "A model");
  simulate.add_option("INPUTS", arguments.inputs, "CSV with a column for each input, and a row for each cycle")
      ->type_name("");

  auto& exporter = add(Subcommand::Export, "export", "Write a model or a suite in another format",
                       "press.sfm --format promela --goal R1");
  add_file(exporter, "FILE", "A model or a suite");
  exporter
      .add_option("-f,--format", arguments.format,
                  "promela, smv, dot, csv, c, catch2, pytest, vcd, or a Mustache template's file")
      ->required()
      ->type_name("FORMAT");
  exporter.add_option("--goal", arguments.goal, "For promela and smv: the id of one goal or requirement")
      ->type_name("ID");
  exporter.add_option("-o,--output", arguments.output, "The file to write (default: standard output)")
      ->type_name("FILE");
  add_suite_options(exporter, arguments);
  add_search_options(exporter, arguments);

  auto& mutate =
      add(Subcommand::Mutate, "mutate", "Score a suite by the seeded mistakes that it finds", "press.sfm my_tests.csv");
  add_file(mutate, "MODEL", "A model");
  mutate.add_option("SUITE", arguments.inputs, "suite.json, its folder, or CSV with a row for each cycle")
      ->required()
      ->type_name("");
  mutate.add_option("--max-mutants", arguments.most_mutants, "Score a seeded sample if there are more")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->type_name("N")
      ->capture_default_str();
  mutate.add_flag("--no-gaps", arguments.skip_gaps,
                  "Do not check the requirements on each mutant, which takes most of the time");
  add_search_options(mutate, arguments);
}

/// CLI11 would complain about something else first, and offer no spelling.
void refuse_unknown_words(const CLI::App& app, const std::vector<std::string>& words) {
  std::vector<std::string> names;
  const CLI::App* command = nullptr;
  for (const auto* const each : app.get_subcommands({})) {
    names.push_back(each->get_name());
    if (each->get_name() == words[0]) command = each;
  }
  if (words[0].starts_with('-')) return;
  if (command == nullptr)
    throw UsageError(fmt::format("there is no command '{}'\n  hint: {}", words[0],
                                 suggest_or_list(words[0], names, "the commands are")));
  names.clear();
  for (const auto* const option : command->get_options())
    for (const auto& name : option->get_lnames()) names.push_back("--" + name);
  for (const auto& word : words)
    if (const auto name = word.substr(0, word.find('='));
        word.starts_with("--") && std::ranges::count(names, name) == 0)
      throw UsageError(fmt::format("'{}' has no option {}\n  hint: {}", words[0], name,
                                   suggest_or_list(name, names, "its options are")));
}

} // namespace

std::optional<Arguments> parse_arguments(std::vector<std::string> words) {
  Arguments arguments;
  arguments.jobs = std::max(1U, std::thread::hardware_concurrency());
  CLI::App app("Trapline checks a safety model with SPIN, and turns it into tests that run on the real system.",
               "trapline");
  app.set_version_flag("--version", "trapline " TRAPLINE_VERSION);
  app.require_subcommand(1)->footer(exit_codes);
  describe(app, arguments);
  if (words.empty()) throw UsageError("no command was given\n\n" + app.help());
  const auto dashes = std::ranges::find(words, "--");
  const std::vector<std::string> rest(dashes == words.end() ? dashes : dashes + 1, words.end());
  words.erase(dashes, words.end());
  if (!words.empty()) refuse_unknown_words(app, words);
  if (!words.empty() && words[0] == "run") {
    arguments.run.command = rest;
  } else if (!rest.empty()) {
    words.emplace_back("--");
    words.insert(words.end(), rest.begin(), rest.end());
  }
  const auto usage =
      words.empty() || words[0].starts_with('-') ? "trapline --help" : fmt::format("trapline {} --help", words[0]);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}\n  hint: see '{}'", error.what(), usage));
  }
  return arguments;
}

} // namespace trapline::cli
