#pragma once

#include "suite/suite.hpp"
#include "support/process.hpp"

#include <map>

namespace trapline {

/// The system under test crashed, hung or answered nonsense. The test gets no verdict but "error".
struct SystemFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One output as the system gave it.
struct Reading {
  Value value = unspecified;
  std::string json{}; ///< What it was, if that is no value of the signal.

  static Reading foreign(std::string json) { return {unspecified, std::move(json)}; }
  bool is_missing() const { return value == unspecified && json.empty(); }
  std::string text(const Signal& signal) const { return value == unspecified ? json : signal.text_of(value); }
  bool operator==(const Reading&) const = default;
};
/// One for each of the suite's outputs.
using Readings = std::vector<Reading>;

/// What a test is run on. `start` and `step` throw SystemFailure.
class System {
public:
  System() = default;
  virtual ~System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;

  /// Resets the system. Until the next start, `step` is given this test's inputs, and after them its last ones.
  virtual void start(const Test& test) = 0;
  /// One cycle.
  virtual const Readings& step(std::span<const Value> inputs) = 0;
  /// Leaves the system in good order. Returns what it printed.
  virtual std::string finish() { return {}; }
  /// Whether it is harmless to drive it on once it has gone wrong.
  virtual bool may_run_on() const { return true; }
};

using SystemFactory = std::function<std::unique_ptr<System>()>;

/// Tells one system, and one version of it, from another.
struct SystemIdentity {
  std::string kind;
  std::string description;
  std::map<std::string, std::string> files{}; ///< The SHA-256 of each.
  std::string label{};                        ///< The user's own.

  void add_file(const std::filesystem::path& path);
};

/// The end of what a system has printed.
class SystemLog {
public:
  void add(std::string_view bytes);
  std::string take() { return std::move(text_); }

private:
  std::string text_;
};

} // namespace trapline
