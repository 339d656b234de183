#pragma once

#include "run/system.hpp"

namespace trapline {

/// A program that answers each line of JSON on its standard input with one on its standard output. After a failure it
/// is started anew.
class ProcessSystem : public System {
public:
  /// Throws ToolError if there is no such program.
  ProcessSystem(const Suite& suite, const std::vector<std::string>& command, Seconds timeout, const Control& control);

  void start(const Test& test) override;
  const Readings& step(std::span<const Value> inputs) override;
  std::string finish() override;

private:
  /// The request ends in a newline.
  std::string exchange(const std::string& request);
  void read(const std::string& reply);
  [[noreturn]] void fail(const std::string& message);
  void receive(Channel channel, std::string_view bytes);

  const Suite& suite_;
  Command command_;
  Seconds timeout_;
  const Control& control_;
  std::unique_ptr<Process> process_;
  std::string unread_;
  SystemLog log_;
  // Most cycles repeat the one before, so the last request and reply are kept with their meanings.
  std::vector<Value> inputs_;
  std::string request_;
  std::string reply_;
  Readings readings_;
  std::vector<std::unordered_map<std::string, Value>> literal_positions_;
};

/// Throws ToolError if there is no such program.
SystemIdentity identify_process(const std::vector<std::string>& command);

} // namespace trapline
