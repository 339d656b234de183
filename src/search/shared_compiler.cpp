#include "search/shared_compiler.hpp"

namespace trapline {

struct LoggingVerifier::Batch {
  Batch(const SearchContext& shared, Steering kind) : context(shared), steering(kind) {}

  const SearchContext& context;
  Steering steering;
  std::vector<LoggingProcess> processes;
  std::size_t text_size = 0;
  std::once_flag sealing;
  std::unique_ptr<Verifier> verifier;
};

PanReport LoggingVerifier::run(const std::vector<Word>& tables, std::optional<std::size_t> most_cycles,
                               PanJob job) const {
  std::call_once(batch_->sealing, [&] {
    batch_->verifier = std::make_unique<Verifier>(
        batch_->context, write_logging_program(std::exchange(batch_->processes, {}), batch_->steering));
  });
  auto words = header_;
  words.insert(words.end(), {static_cast<Word>(std::min<std::size_t>(most_cycles.value_or(0), INT32_MAX)),
                             static_cast<Word>(tables.size())});
  words.insert(words.end(), tables.begin(), tables.end());
  job.job_file.assign(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word));
  return batch_->verifier->run(job).report;
}

LoggingVerifier SharedCompiler::add(const Encoding& encoding, Steering steering, const FreeTimers& free_timers) {
  // Beyond this, the fixed cost of a compile no longer counts, and an optimising one would take long.
  constexpr std::size_t most_text = 120'000;
  constexpr std::size_t most_processes = 64;
  LoggingProcess process(encoding, steering, free_timers);
  auto& batch = open_[steering];
  const auto place = [&] { return std::ranges::find(batch->processes, process) - batch->processes.begin(); };
  const auto has_room = [&] {
    return place() < std::ssize(batch->processes) ||
           (batch->text_size + process.body.size() <= most_text && batch->processes.size() < most_processes);
  };
  if (!batch || batch->verifier || !has_room()) batch = std::make_shared<LoggingVerifier::Batch>(context_, steering);
  LoggingVerifier result;
  result.batch_ = batch;
  result.header_ = {static_cast<Word>(place()), static_cast<Word>(process.state.size()),
                    static_cast<Word>(process.inputs.size()), static_cast<Word>(process.label.size()),
                    static_cast<Word>(encoding.first_probe_word())};
  if (place() == std::ssize(batch->processes)) {
    batch->text_size += process.body.size();
    batch->processes.push_back(std::move(process));
  }
  return result;
}

} // namespace trapline
