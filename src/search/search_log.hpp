#pragma once

#include "search/encoding.hpp"
#include "search/finding.hpp"

namespace trapline {

/// Reads the records that templates/promela/log.c streams, however the pipe splits them.
class SearchLog {
public:
  struct Listener {
    std::function<void(Row state)> on_source; ///< The state that the next cycles start from. The first is reset.
    std::function<void(Row inputs, Row label, Row state, std::uint32_t repeats)> on_cycle;
    std::function<void(Row inputs, Word site)> on_failure;
    std::function<void(std::size_t monitor, Trace trace)> on_match;
  };

  SearchLog(const Encoding& encoding, Listener listener);

  void read(std::string_view bytes);
  /// The last record has come, so none was lost.
  bool is_whole() const { return is_whole_; }

private:
  /// The words used, or 0 if the record is not all here yet.
  std::size_t read_record(Row words);

  std::size_t state_width_;
  std::size_t input_count_;
  std::size_t label_width_;
  Listener listener_;
  std::vector<Word> pending_;
  std::size_t pending_bytes_ = 0;
  std::uint32_t repeats_ = 1; ///< Of the next cycle.
  bool is_whole_ = false;
};

} // namespace trapline
