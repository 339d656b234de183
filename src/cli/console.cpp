#include "cli/console.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cstring>

namespace trapline::cli {
namespace {

void put(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

Json describe(const Diagnostic& diagnostic) {
  Json json{{"file", diagnostic.path}};
  if (diagnostic.line > 0) json.update({{"line", diagnostic.line}, {"column", diagnostic.column}});
  json["message"] = diagnostic.message;
  if (!diagnostic.hint.empty()) json["hint"] = diagnostic.hint;
  return json;
}

} // namespace

Exit worst_of(Exit a, Exit b) {
  for (const auto exit : {Exit::Interrupted, Exit::Broken, Exit::BadInput, Exit::Finding, Exit::Incomplete})
    if (a == exit || b == exit) return exit;
  return Exit::Done;
}

std::string json_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Console::Console(bool json, const std::atomic<bool>& stop_requested)
    : json_(json), control_{&stop_requested}, next_progress_(deadline_in(Seconds(0.5))) {
  if (isatty(STDERR_FILENO) != 0)
    control_.on_progress = [this](const std::string& activity) { show_progress(activity); };
}

Console::Console(Console* parent) : json_(parent->json_), parent_(parent), control_(parent->control_) {}

Console::~Console() { clear_progress(); }

void Console::show_progress(const std::string& activity) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < next_progress_) return;
  next_progress_ = deadline_in(Seconds(0.1));
  put(stderr, fmt::format("\r\x1b[K[{:.0f} s] {}", Seconds(Clock::now() - started_).count(), activity));
  progress_is_shown_ = true;
}

void Console::clear_progress() {
  if (std::exchange(progress_is_shown_, false)) put(stderr, "\r\x1b[K");
}

void Console::say(std::string_view text) {
  if (!json_) write(text);
}

void Console::answer(const Json& result) {
  if (json_) write(json_text(result));
}

void Console::print(std::FILE* stream, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (parent_ != nullptr) {
    held_.emplace_back(stream, text);
    return;
  }
  clear_progress();
  if (stream == stderr) std::fflush(stdout);
  put(stream, text);
}

void Console::write(std::string_view text) { print(stdout, text); }

void Console::warn(std::string_view text) { print(stderr, text); }

void Console::release() {
  for (const auto& [stream, text] : std::exchange(held_, {})) parent_->print(stream, text);
  std::fflush(stdout);
}

void Console::flush() {
  clear_progress();
  // A reader that has seen enough, such as `head`, is no failure.
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && errno != EPIPE)
    throw ToolError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

Exit Console::guard(Json& result, const std::function<Exit()>& job) {
  const auto fail = [&](Exit exit, const std::string& message) {
    warn(fmt::format("trapline: error: {}\n", message));
    result["error"] = message;
    return exit;
  };
  try {
    return job();
  } catch (const InputError& error) {
    warn(error.what());
    result["error"] = error.diagnostics().front().message;
    for (const auto& diagnostic : error.diagnostics()) result["diagnostics"].push_back(describe(diagnostic));
    return Exit::BadInput;
  } catch (const UsageError& error) {
    return fail(Exit::BadInput, error.what());
  } catch (const Interrupted& error) {
    return fail(Exit::Interrupted, error.what());
  } catch (const CrossCheckError& error) {
    return fail(Exit::Broken, fmt::format("{}\n  This is a fault in Trapline or its tools, and no verdict is given. "
                                          "Please report it, with the model.",
                                          error.what()));
  } catch (const std::bad_alloc&) {
    return fail(Exit::Broken, "out of memory\n  hint: lower --memory-limit to what this machine has");
  } catch (const std::exception& error) {
    return fail(Exit::Broken, error.what());
  }
}

} // namespace trapline::cli
