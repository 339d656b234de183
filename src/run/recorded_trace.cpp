#include "run/recorded_trace.hpp"

#include "model/step_size.hpp"
#include "suite/input_table.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace trapline {
namespace {

const CsvCell& cell_at(const CsvRow& cells, std::size_t column) {
  if (column >= cells.size())
    throw InputError(cells.back().where, "this row has fewer cells than the header",
                     "if the recording was cut off here, delete the row");
  return cells[column];
}

Reading reading_in(const CsvCell& cell, const Signal& signal, const ColumnMap::Wire& wire) {
  if (wire.conversion && signal.kind == Kind::Bool)
    return wire.conversion->reading_of(signal, static_cast<double>(parse_value(signal, cell.text, cell.where)));
  const auto number = [&] { return parse_decimal(replace_all(cell.text, ",", ".")); };
  if (const auto raw = wire.conversion ? number() : std::nullopt)
    return wire.conversion->reading_of(signal, to_double(*raw));
  try {
    return {parse_value(signal, cell.text, cell.where)};
  } catch (const InputError& error) {
    // A number that the signal cannot have is the system's fault and not the file's. One that is unclear is refused.
    const auto raw = number();
    if (signal.kind != Kind::Integer || !raw ||
        !error.diagnostics()[0].message.ends_with(fmt::format("value of '{}'", signal.name)))
      throw;
    return Conversion().reading_of(signal, to_double(*raw));
  }
}

std::vector<std::string> headings_of(const ColumnMap& map) {
  std::vector<std::string> headings;
  for (const auto* wires : {&map.inputs, &map.outputs})
    std::ranges::transform(*wires, std::back_inserter(headings), &ColumnMap::Wire::heading);
  return headings;
}

} // namespace

RecordedTrace::RecordedTrace(const std::filesystem::path& path, const Suite& suite, ColumnMap map,
                             const TimeOptions& time)
    : suite_(suite), map_(std::move(map)), blocks_(path), block_(blocks_.next().value_or(SourceFile{path.string()})) {
  auto sheet = find_sheet(block_, headings_of(map_));
  if (sheet.rows.empty()) throw InputError(path.string(), "this file is empty", "its first row names the signals");
  separator_ = sheet.separator;
  rows_ = std::move(sheet.rows);
  header_ = rows_[next_row_++];
  read_header(header_, time);
  advance();
  if (!has_row_) throw InputError(path.string(), "there are no rows under the header");
}

void RecordedTrace::read_header(const CsvRow& header, const TimeOptions& time) {
  for (const auto& wire : map_.inputs) input_columns_.push_back(required_column(header, wire.heading, "input"));
  for (const auto& wire : map_.outputs) output_columns_.push_back(required_column(header, wire.heading, "output"));
  const auto headings = headings_of(map_);
  test_column_ = own_column(header, "test", headings);
  if (time.heading.empty()) cycle_column_ = own_column(header, "cycle", headings);
  repeats_column_ = own_column(header, "cycles", headings);
  std::vector<std::size_t> free;
  for (std::size_t column = 0; column < header.size(); ++column)
    if (std::ranges::count(input_columns_, column) + std::ranges::count(output_columns_, column) == 0 &&
        column != test_column_ && column != repeats_column_)
      free.push_back(column);
  if (!cycle_column_) time_column_ = TimeColumn::in(rows_, free, time);
  if (time_column_ && !suite_.cycle_ms)
    throw InputError(header[time_column_->index].where,
                     "the model has no cycle time, so these times mean nothing to it",
                     "add a column 'cycle', or write --time-column none if each row is a cycle");
  if (cycle_column_ || time_column_) repeats_column_.reset();
}

void RecordedTrace::advance() {
  for (has_row_ = false; !has_row_;) {
    const bool needs_block = next_row_ == rows_.size();
    if (needs_block) {
      auto block = blocks_.next();
      if (!block) return;
      block_ = std::move(*block);
    }
    try {
      if (needs_block) std::tie(rows_, next_row_) = std::pair(read_csv(block_, separator_), 0);
      if (rows_.empty()) continue;
      const auto& cells = rows_[next_row_++];
      has_row_ = is_row_of_values(cells, header_);
      if (has_row_) read_row(cells);
    } catch (const InputError& error) {
      throw blocks_.in_file(error);
    }
  }
}

std::size_t RecordedTrace::cycle_of(const CsvRow& cells, bool starts_run) {
  if (!cycle_column_ && !time_column_) return starts_run ? 1 : row_last_cycle_ + 1;
  const auto& cell = cell_at(cells, time_column_ ? time_column_->index : cycle_column_.value_or(0));
  const auto position =
      time_column_
          ? std::chrono::duration<double, std::milli>(time_column_->read(cell)).count() / suite_.cycle_ms.value_or(1)
          : static_cast<double>(parse_value({"cycle", Kind::Integer, {0, INT64_MAX}}, cell.text, cell.where));
  if (starts_run) origin_ = position_ = position;
  if (std::exchange(position_, position) > position)
    throw InputError(cell.where, "time goes backwards here", "if a new test starts, say so in a column 'test'");
  constexpr double most_cycles = 4e9;
  if (position - origin_ > most_cycles)
    throw InputError(cell.where, "this is more than the limit of 4,000,000,000 cycles from the start",
                     "is the unit right?");
  return 1 + static_cast<std::size_t>(std::llround(position - origin_));
}

void RecordedTrace::read_row(const CsvRow& cells) {
  auto run = test_column_ && *test_column_ < cells.size() ? cells[*test_column_].text : "";
  if (run.starts_with('\'')) run.erase(0, 1);
  row_starts_run_ = !row_run_ || (!run.empty() && run != *row_run_);
  if (row_starts_run_) {
    row_run_ = run;
    row_ = {std::vector(suite_.inputs.size(), unspecified), Readings(suite_.outputs.size())};
  }
  row_.line = blocks_.lines_before() + cells[0].where.line;
  row_last_cycle_ = row_cycle_ = cycle_of(cells, row_starts_run_);
  if (repeats_column_ && *repeats_column_ < cells.size())
    if (const auto& [text, where] = cells[*repeats_column_]; !text.empty())
      row_last_cycle_ +=
          static_cast<std::size_t>(parse_value({"cycles", Kind::Integer, {1, INT32_MAX}}, text, where)) - 1;
  // A logger that writes only on change may leave out what has not changed.
  for (std::size_t i = 0; i < input_columns_.size(); ++i) {
    const auto& cell = cell_at(cells, input_columns_[i]);
    if (cell.text.empty() && time_column_ && !row_starts_run_) continue;
    row_.inputs[i] = reading_in(cell, suite_.inputs[i], map_.inputs[i]).value;
    if (row_.inputs[i] == unspecified)
      throw InputError(cell.where, fmt::format("'{}' is not a value of '{}'", cell.text, suite_.inputs[i].name));
  }
  for (std::size_t i = 0; i < output_columns_.size(); ++i)
    if (const auto& cell = cell_at(cells, output_columns_[i]); !cell.text.empty())
      row_.outputs[i] = reading_in(cell, suite_.outputs[i], map_.outputs[i]);
    else if (!time_column_)
      row_.outputs[i] = {};
}

std::optional<std::string> RecordedTrace::next_run() {
  while (is_in_run()) advance();
  if (!has_row_) return std::nullopt;
  row_starts_run_ = false;
  cycle_ = last_cycle_ = 0;
  now_ = row_;
  return row_run_;
}

/// Only a cycle's last values count, so one that came and went within it would go unseen.
void RecordedTrace::take_row() {
  const auto note_change = [&](std::size_t signal, const std::string& name) {
    if (has_changed_[signal])
      throw SystemFailure(fmt::format("'{}' changes twice within one cycle, in line {}", name, row_.line));
    has_changed_[signal] = true;
  };
  for (std::size_t i = 0; i < row_.inputs.size(); ++i)
    if (row_.inputs[i] != now_.inputs[i]) note_change(i, suite_.inputs[i].name);
  for (std::size_t i = 0; i < row_.outputs.size(); ++i)
    if (row_.outputs[i] != now_.outputs[i]) note_change(row_.inputs.size() + i, suite_.outputs[i].name);
  now_ = row_;
  last_cycle_ = row_last_cycle_;
}

const RecordedTrace::Cycle* RecordedTrace::next_cycle() {
  if (++cycle_ > last_cycle_ && !is_in_run()) return nullptr;
  if (is_in_run() && row_cycle_ == cycle_) has_changed_.assign(suite_.inputs.size() + suite_.outputs.size(), false);
  for (; is_in_run() && row_cycle_ <= cycle_; advance()) take_row();
  return &now_;
}

} // namespace trapline
