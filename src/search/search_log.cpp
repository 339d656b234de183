#include "search/search_log.hpp"
#include <utility>

#include "support/errors.hpp"

#include <cstring>

namespace trapline {
namespace {

enum class Record : Word { Source, Cycle, Failure, Match, End, Leap };

} // namespace

SearchLog::SearchLog(const Encoding& encoding, Listener listener)
    : state_width_(encoding.state_width()), input_count_(encoding.model.inputs.size()),
      label_width_(encoding.label_width()), listener_(std::move(listener)) {}

void SearchLog::read(std::string_view bytes) {
  pending_.resize(std::max(pending_.size(), (pending_bytes_ + bytes.size()) / sizeof(Word) + 1));
  auto* const start = reinterpret_cast<char*>(pending_.data());
  std::memcpy(start + pending_bytes_, bytes.data(), bytes.size());
  pending_bytes_ += bytes.size();
  const auto words = Row(pending_).first(pending_bytes_ / sizeof(Word));
  std::size_t used = 0;
  for (std::size_t size = 1; size != 0 && used < words.size(); used += size) size = read_record(words.subspan(used));
  pending_bytes_ -= used * sizeof(Word);
  if (used != 0) std::memmove(start, start + used * sizeof(Word), pending_bytes_);
}

std::size_t SearchLog::read_record(Row words) {
  const auto body = words.subspan(1);
  switch (static_cast<Record>(words[0])) {
  case Record::Source:
    if (body.size() < state_width_) return 0;
    if (listener_.on_source) listener_.on_source(body.first(state_width_));
    return 1 + state_width_;
  case Record::Cycle:
    if (body.size() < input_count_ + label_width_ + state_width_) return 0;
    listener_.on_cycle(body.first(input_count_), body.subspan(input_count_, label_width_),
                       body.subspan(input_count_ + label_width_, state_width_), std::exchange(repeats_, 1));
    return 1 + input_count_ + label_width_ + state_width_;
  case Record::Failure:
    if (body.size() <= input_count_) return 0;
    listener_.on_failure(body.first(input_count_), body[input_count_]);
    return 2 + input_count_;
  case Record::Match: {
    if (body.size() < 2 || body.size() < 2 + static_cast<std::size_t>(body[1]) * input_count_) return 0;
    Trace trace;
    for (std::size_t cycle = 0; cycle < static_cast<std::size_t>(body[1]); ++cycle) {
      const auto inputs = body.subspan(2 + cycle * input_count_, input_count_);
      trace.cycles.emplace_back(inputs.begin(), inputs.end());
    }
    const auto size = 3 + trace.cycles.size() * input_count_;
    listener_.on_match(static_cast<std::size_t>(body[0]), std::move(trace));
    return size;
  }
  case Record::Leap:
    if (body.empty()) return 0;
    repeats_ = static_cast<std::uint32_t>(body[0]);
    return 2;
  case Record::End: is_whole_ = true; return 1;
  }
  throw CrossCheckError("SPIN's search wrote a record that makes no sense");
}

} // namespace trapline
