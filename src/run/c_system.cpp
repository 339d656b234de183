#include "run/c_system.hpp"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <fmt/format.h>
#include <sys/wait.h>

#include <set>

namespace trapline {
namespace {

namespace ipc = boost::interprocess;

/// As templates/c/harness.c declares it.
struct Exchange {
  int codes;
  int inputs;
  int outputs;
  int wanted;
  volatile int done;
  int status;
};

class CSystem : public System {
public:
  CSystem(const Suite& suite, const CProgram& program, Seconds timeout, const Control& control)
      : suite_(suite), program_(program), map_(program.map), timeout_(timeout), control_(control),
        file_(make_unique_directory(program.folder.path(), "run") / "exchange"), readings_(suite.outputs.size()) {
    for (const auto* wires : {&map_.inputs, &map_.outputs})
      for (const auto& wire : *wires) code_count_ += wire.codes.size();
    write_file(file_, std::string(sizeof(Exchange) + (code_count_ + most_rows_ * width_) * sizeof(double), '\0'));
    memory_ = ipc::mapped_region(ipc::file_mapping(file_.c_str(), ipc::read_write), ipc::read_write);
  }

  void start(const Test& test) override {
    end_test();
    test_ = &test;
    step_ = repeat_ = next_row_ = rows_done_ = 0;
    failure_.clear();
    if (!process_) {
      exchange() = {static_cast<int>(code_count_), static_cast<int>(map_.inputs.size()),
                    static_cast<int>(map_.outputs.size())};
      process_ = std::make_unique<Process>(Command{program_.executable(), {file_}},
                                           [this](Channel channel, std::string_view bytes) {
                                             if (channel == Channel::Data)
                                               replies_ += bytes;
                                             else
                                               log_.add(bytes);
                                           });
    }
    is_in_test_ = true;
    order("r");
    if (!failure_.empty()) throw SystemFailure(failure_);
    read_codes();
  }

  const Readings& step(std::span<const Value> inputs) override {
    if (next_row_ == rows_done_ && failure_.empty()) run_ahead(inputs);
    if (next_row_ == rows_done_) throw SystemFailure(failure_);
    const auto outputs = row(next_row_++).subspan(map_.inputs.size());
    if (std::ranges::equal(outputs, last_outputs_)) return readings_;
    last_outputs_.assign(outputs.begin(), outputs.end());
    for (std::size_t i = 0; i < outputs.size(); ++i)
      readings_[i] = map_.outputs[i].conversion.reading_of(suite_.outputs[i], outputs[i]);
    return readings_;
  }

  std::string finish() override {
    end_test();
    process_.reset();
    return log_.take();
  }

private:
  Exchange& exchange() const { return *static_cast<Exchange*>(memory_.get_address()); }
  double* numbers() const { return reinterpret_cast<double*>(&exchange() + 1); }
  std::span<double> row(std::size_t index) const { return {numbers() + code_count_ + index * width_, width_}; }

  void read_codes() {
    const auto* next = numbers();
    for (auto* wires : {&map_.inputs, &map_.outputs}) {
      for (auto& wire : *wires) {
        auto& codes = wire.conversion.codes;
        codes.assign(next, next + wire.codes.size());
        next += codes.size();
        if (std::set(codes.begin(), codes.end()).size() < codes.size())
          throw InputError(map_.path, fmt::format("in line {}, two values have the same number", wire.code.line));
      }
    }
  }

  /// Waits for the answer for as long as cycles keep ending. Sets `failure_` if the test's process does not survive.
  void order(std::string_view letter) {
    exchange().done = 0;
    process_->send(letter);
    auto deadline = deadline_in(timeout_);
    for (int seen = 0; replies_.empty() && !process_->status() && Clock::now() < deadline;) {
      constexpr int looks = 10;
      process_->pump([&] { return !replies_.empty(); }, deadline_in(timeout_ / looks), control_);
      if (const int done = exchange().done; std::exchange(seen, done) != done) deadline = deadline_in(timeout_);
    }
    const auto reply = std::exchange(replies_, {});
    if (reply == "k") return;
    is_in_test_ = false;
    if (const int status = exchange().status; reply.ends_with('x')) {
      failure_ = "the C code " +
                 (WIFSIGNALED(status) ? ExitStatus{0, WTERMSIG(status)} : ExitStatus{WEXITSTATUS(status)}).describe();
      return;
    }
    const auto& ending = process_->status();
    failure_ = ending ? "the C code " + ending->describe()
                      : fmt::format("the C code did not return in {:g} s (--timeout)", timeout_.count());
    process_.reset();
  }

  /// A test that ends in good order leaves its coverage behind.
  void end_test() {
    if (is_in_test_) order("e");
  }

  void put_inputs(std::span<const Value> inputs, std::size_t index) const {
    for (std::size_t i = 0; i < inputs.size(); ++i)
      row(index)[i] = map_.inputs[i].conversion.raw_of(suite_.inputs[i], inputs[i]);
  }

  /// The next cycles of the test, or after its end, this one.
  void run_ahead(std::span<const Value> inputs) {
    std::size_t rows = 0;
    for (; step_ < test_->steps.size() && rows < most_rows_; ++rows) {
      if (repeat_ == 0 || rows == 0)
        put_inputs(test_->steps[step_].inputs, rows);
      else
        std::ranges::copy(row(rows - 1), row(rows).begin());
      if (++repeat_ == test_->steps[step_].cycles) std::tie(step_, repeat_) = std::pair(step_ + 1, 0);
    }
    if (rows == 0) put_inputs(inputs, rows++);
    exchange().wanted = static_cast<int>(rows);
    order("s");
    next_row_ = 0;
    // A stray write by the code under test can reach the count too.
    rows_done_ = std::min(rows, static_cast<std::size_t>(std::max(0, int{exchange().done})));
    if (rows_done_ < rows && failure_.empty()) failure_ = "the C code wrote over the harness's memory";
  }

  const Suite& suite_;
  const CProgram& program_;
  CMap map_;
  Seconds timeout_;
  const Control& control_;
  std::size_t width_ = map_.inputs.size() + map_.outputs.size();
  std::size_t most_rows_ = 1 + (1U << 16U) / (width_ + 1);
  std::size_t code_count_ = 0;
  std::filesystem::path file_;
  ipc::mapped_region memory_;
  std::unique_ptr<Process> process_;
  std::string replies_;
  SystemLog log_;

  const Test* test_ = nullptr;
  bool is_in_test_ = false;
  std::size_t step_ = 0; ///< With `repeat_`, the first cycle that has not been run.
  std::size_t repeat_ = 0;
  std::size_t next_row_ = 0;
  std::size_t rows_done_ = 0;
  std::string failure_; ///< What came after those rows.
  std::vector<double> last_outputs_;
  Readings readings_;
};

} // namespace

std::unique_ptr<System> make_c_system(const Suite& suite, const CProgram& program, Seconds timeout,
                                      const Control& control) {
  return std::make_unique<CSystem>(suite, program, timeout, control);
}

} // namespace trapline
