#pragma once

#include "search/finding.hpp"
#include "suite/suite.hpp"
#include "support/csv.hpp"

namespace trapline {

/// A value as a person or a spreadsheet writes it. Throws InputError.
Value parse_value(const Signal& signal, const std::string& text, const Location& where);

struct Sheet {
  std::vector<CsvRow> rows; ///< The header first.
  char separator = ',';
};
/// The separator and the header are whichever give the most of these names.
Sheet find_sheet(const SourceFile& file, const std::vector<std::string>& names);

// These throw InputError.
std::optional<std::size_t> column_named(const CsvRow& header, const std::string& name);
std::size_t required_column(const CsvRow& header, const std::string& name, std::string_view what);
/// A column of ours, unless a signal has that name. With a leading # it is always ours.
std::optional<std::size_t> own_column(const CsvRow& header, const std::string& name,
                                      const std::vector<std::string>& signals);
/// False if it repeats the header.
bool is_row_of_values(const CsvRow& cells, const CsvRow& header);

/// Rows of inputs from a CSV file whose header names them.
struct InputTable {
  struct Row {
    Inputs inputs;
    std::size_t cycles = 1;
    bool starts_test = false; ///< Its `test` column differs from the row before.
    std::string test;
    Location where;
    std::vector<CsvCell> outputs; ///< For each of the model's outputs; empty where the file has none.
  };
  std::shared_ptr<const SourceFile> file;
  std::vector<Row> rows;
  bool has_outputs = false;
};

/// Other columns, and rows above the header, are ignored. Throws InputError.
InputTable read_input_table(const std::filesystem::path& path, const Model& model);

/// The table as tests. They expect the outputs that it gives, or if it has no column for any, all of the model's.
/// Throws InputError where the model does something else.
std::vector<Test> tests_in(const InputTable& table, const Model& model);

/// One typed line, such as "a=true speed=20 *50". Inputs that it leaves out keep their `current` values. Names and
/// values with spaces go between backticks or double quotes. Throws InputError.
InputTable::Row parse_typed_cycle(const std::string& line, const Location& where, const Model& model, Inputs current);

} // namespace trapline
