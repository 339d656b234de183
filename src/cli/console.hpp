#pragma once

#include "suite/signal_json.hpp"
#include "support/control.hpp"

#include <cstdio>
#include <mutex>

namespace trapline::cli {

enum class Exit { Done = 0, Finding = 1, BadInput = 2, Incomplete = 3, Broken = 4, Interrupted = 130 };

/// The one that counts when both apply.
Exit worst_of(Exit a, Exit b);

/// All that the program prints goes through here.
class Console {
public:
  Console(bool json, const std::atomic<bool>& stop_requested);
  /// For a job that runs beside others. It holds back all that it is given, until `release`.
  explicit Console(Console* parent);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  const Control& control() const { return control_; }
  bool wants_json() const { return json_; }

  /// For people. With --json it is dropped.
  void say(std::string_view text);
  /// For programs. Without --json it is dropped.
  void answer(const Json& result);
  /// To standard output, whatever the mode.
  void write(std::string_view text);
  /// To standard error.
  void warn(std::string_view text);
  /// Throws ToolError if anything written was lost.
  void flush();
  /// Has the parent print what was held back.
  void release();

  /// Runs a job. If it throws, reports that, here and in `result`, and returns the exit code for it.
  Exit guard(Json& result, const std::function<Exit()>& job);

private:
  void show_progress(const std::string& activity);
  void clear_progress();
  void print(std::FILE* stream, std::string_view text);

  bool json_;
  Console* parent_ = nullptr;
  std::vector<std::pair<std::FILE*, std::string>> held_;
  Control control_;
  std::mutex mutex_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_progress_;
  bool progress_is_shown_ = false;
};

/// Indented, and never failing on text that is not UTF-8.
std::string json_text(const Json& json);

} // namespace trapline::cli
