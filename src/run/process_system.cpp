#include "run/process_system.hpp"

#include "model/step_size.hpp"
#include "suite/signal_json.hpp"
#include "support/escapes.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace trapline {
namespace {

constexpr std::size_t longest_reply = 1U << 20U;

std::string excerpt(std::string_view reply) {
  constexpr std::size_t most_shown = 120;
  return valid_utf8(printable(reply.substr(0, most_shown))) + (reply.size() > most_shown ? "..." : "");
}

/// C has no separate Booleans and JavaScript no separate integers, so 1 is true and 3.0 is 3.
std::optional<Value> value_in(const nlohmann::json& json, const Signal& signal,
                              const std::unordered_map<std::string, Value>& literals) {
  if (signal.kind == Kind::Enumeration) {
    const auto found = json.is_string() ? literals.find(json.get_ref<const std::string&>()) : literals.end();
    return found == literals.end() ? std::nullopt : std::optional(found->second);
  }
  if (signal.kind == Kind::Bool && json.is_boolean()) return json.get<bool>() ? 1 : 0;
  // Binary floating point cannot hold most decimals exactly.
  constexpr double tolerance = 0.001;
  const auto count = json.is_number() ? count_in(json.get<double>(), signal.step, tolerance) : std::nullopt;
  return count && signal.values().contains(*count) ? count : std::nullopt;
}

std::filesystem::path program_of(const std::vector<std::string>& command) {
  const auto program = find_program(command.at(0));
  if (!program)
    throw ToolError(
        fmt::format("cannot run '{}': there is no such program, or it is not executable{}", command[0],
                    find_program("./" + command[0]) ? fmt::format("\n  hint: write ./{}", command[0]) : ""));
  return *program;
}

} // namespace

SystemIdentity identify_process(const std::vector<std::string>& command) {
  SystemIdentity identity{"process", fmt::format("{}", fmt::join(command, " "))};
  identity.add_file(program_of(command));
  // An interpreter's script is what is really tested.
  std::error_code ignored;
  const auto script = std::find_if(command.begin() + 1, command.end(), [&](const std::string& word) {
    return std::filesystem::is_regular_file(word, ignored);
  });
  if (script != command.end()) identity.add_file(*script);
  return identity;
}

ProcessSystem::ProcessSystem(const Suite& suite, const std::vector<std::string>& command, Seconds timeout,
                             const Control& control)
    : suite_(suite), timeout_(timeout), control_(control) {
  command_ = {program_of(command), {command.begin() + 1, command.end()}};
  for (const auto& output : suite.outputs) {
    auto& positions = literal_positions_.emplace_back();
    for (const auto& literal : output.literals) positions.emplace(literal, positions.size());
  }
}

void ProcessSystem::receive(Channel channel, std::string_view bytes) {
  if (channel == Channel::Output && unread_.size() <= longest_reply) unread_.append(bytes);
  if (channel == Channel::Errors) log_.add(bytes);
}

void ProcessSystem::fail(const std::string& message) {
  process_.reset();
  unread_.clear();
  throw SystemFailure(message);
}

std::string ProcessSystem::exchange(const std::string& request) {
  if (!trim(unread_).empty())
    fail(fmt::format("the system wrote more than one line for a request: {}", excerpt(trim(unread_))));
  unread_.clear();
  process_->send(request);
  const auto line_end = [&] { return unread_.find('\n', unread_.find_first_not_of(" \t\r\n")); };
  process_->pump([&] { return line_end() != std::string::npos || unread_.size() > longest_reply; },
                 deadline_in(timeout_), control_);
  const auto end = line_end();
  if (end != std::string::npos) {
    auto reply = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    return reply;
  }
  if (unread_.size() > longest_reply) fail("the system's reply is longer than the limit of 1 MB");
  if (const auto status = process_->status()) fail(fmt::format("the system {} before it answered", status->describe()));
  fail(fmt::format(
      "the system gave no answer in {:g} s (--timeout); it must end each reply with a newline, and flush its output",
      timeout_.count()));
}

void ProcessSystem::start(const Test& /*test*/) {
  if (!process_)
    process_ = std::make_unique<Process>(command_,
                                         [this](Channel channel, std::string_view bytes) { receive(channel, bytes); });
  const auto reply = exchange("{\"reset\": true}\n");
  const auto json = nlohmann::json::parse(reply, nullptr, false);
  if (!json.is_object() || json.contains("error"))
    fail(fmt::format("the system answered a reset with {} instead of {{}}", excerpt(reply)));
}

const Readings& ProcessSystem::step(std::span<const Value> inputs) {
  if (request_.empty() || !std::ranges::equal(inputs, inputs_)) {
    inputs_.assign(inputs.begin(), inputs.end());
    request_ = fmt::format("{{\"in\":{}}}\n", json_of(suite_.inputs, inputs).dump());
  }
  if (auto reply = exchange(request_); reply != reply_) {
    read(reply);
    reply_ = std::move(reply);
  }
  return readings_;
}

void ProcessSystem::read(const std::string& reply) {
  const auto json = nlohmann::json::parse(reply, nullptr, false);
  const auto out = json.find("out");
  if (out == json.end() || !out->is_object())
    fail(fmt::format(R"(the system answered {} instead of {{"out": {{...}}}})", excerpt(reply)));
  Readings readings(suite_.outputs.size());
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const auto found = out->find(suite_.outputs[i].name);
    if (found == out->end()) continue;
    if (found->is_structured())
      fail(fmt::format("the system's output '{}' is not a single value", suite_.outputs[i].name));
    const auto value = value_in(*found, suite_.outputs[i], literal_positions_[i]);
    readings[i] = value ? Reading{*value} : Reading::foreign(found->dump());
  }
  readings_ = std::move(readings);
}

std::string ProcessSystem::finish() {
  if (process_) {
    process_->close_input();
    process_->pump([] { return false; }, deadline_in(std::min(timeout_, Seconds(2))), control_);
    process_.reset();
  }
  return log_.take();
}

} // namespace trapline
