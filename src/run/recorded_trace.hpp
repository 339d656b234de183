#pragma once

#include "run/maps.hpp"
#include "run/time_stamps.hpp"
#include "support/text_blocks.hpp"

namespace trapline {

/// A CSV file of what a system was given and what it did, read cycle by cycle in memory that does not grow. A run goes
/// on from a reset until the column `test` changes. All functions throw InputError.
class RecordedTrace {
public:
  struct Cycle {
    std::vector<Value> inputs;
    Readings outputs;
    int line = 0;
  };

  RecordedTrace(const std::filesystem::path& path, const Suite& suite, ColumnMap map, const TimeOptions& time);

  bool names_its_runs() const { return test_column_.has_value(); }
  /// Skips the rest of this run. Empty at the end of the file.
  std::optional<std::string> next_run();
  /// Null at the end of the run. Throws SystemFailure if a signal changes twice within the cycle.
  const Cycle* next_cycle();

private:
  void read_header(const CsvRow& header, const TimeOptions& time);
  void advance();
  void read_row(const CsvRow& cells);
  std::size_t cycle_of(const CsvRow& cells, bool starts_run);
  void take_row();
  bool is_in_run() const { return has_row_ && !row_starts_run_; }

  const Suite& suite_;
  ColumnMap map_;
  TextBlocks blocks_;
  SourceFile block_;
  char separator_ = ',';
  CsvRow header_;
  std::vector<CsvRow> rows_;
  std::size_t next_row_ = 0;

  std::vector<std::size_t> input_columns_;
  std::vector<std::size_t> output_columns_;
  std::optional<std::size_t> test_column_;
  std::optional<std::size_t> cycle_column_;
  std::optional<std::size_t> repeats_column_;
  std::optional<TimeColumn> time_column_;

  // The row that has been read and not yet taken:
  bool has_row_ = false;
  bool row_starts_run_ = false;
  std::optional<std::string> row_run_;
  Cycle row_;
  std::size_t row_cycle_ = 0;
  std::size_t row_last_cycle_ = 0;
  double origin_ = 0;
  double position_ = 0;

  Cycle now_;
  std::vector<bool> has_changed_;
  std::size_t cycle_ = 0;
  std::size_t last_cycle_ = 0;
};

} // namespace trapline
