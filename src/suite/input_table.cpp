#include "suite/input_table.hpp"

#include "model/step_size.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <regex>

namespace trapline {
namespace {

constexpr std::size_t most_megabytes = 256;

Signal repeat_count() { return {"cycles", Kind::Integer, {1, INT32_MAX}}; }

/// Spreadsheets and `export` put an apostrophe before text that must not be read as a number or a formula.
bool spells(const std::string& cell, const std::string& name) { return cell == name || cell == "'" + name; }

/// A quick test before a slow one.
bool has_three_digits_after(const std::string& text, std::string_view marks) {
  return text.size() > 4 && marks.find(text[text.size() - 4]) != std::string_view::npos;
}

/// A spreadsheet may write a decimal comma.
std::optional<Value> parse_steps(const Signal& signal, const std::string& text, const Location& where) {
  const auto count_of = [&](const std::string& digits) {
    const auto number = parse_decimal(digits);
    return number ? count_in(*number, signal.step) : std::nullopt;
  };
  const auto count = count_of(replace_all(text, ",", "."));
  const auto grouped_count =
      count && has_three_digits_after(text, ",") && std::regex_match(text, std::regex("[-+]?[1-9][0-9]{0,2},[0-9]{3}"))
          ? count_of(replace_all(text, ",", ""))
          : std::nullopt;
  if (grouped_count && signal.range.contains(*grouped_count))
    throw InputError(where, fmt::format("'{}' could have a decimal mark or a thousands separator", text),
                     "write a point for the decimal mark, and no separator");
  return count;
}

std::optional<Value> parse_number(const Signal& signal, const std::string& text, const Location& where) {
  // Simulators write every number as 1.5e+02.
  if (const auto digits = replace_all(text, ",", ".");
      text.find_first_of("eE") != std::string::npos && !parse_integer(text)) {
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return error == std::errc() && end == digits.data() + digits.size() ? count_in(number, signal.step) : std::nullopt;
  }
  if (signal.step.is_decimal()) return parse_steps(signal, text, where);
  if (const auto plain = parse_integer(text)) return plain;
  if (signal.kind != Kind::Bool && has_three_digits_after(text, ".,") &&
      std::regex_match(text, std::regex("[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")))
    throw InputError(where, fmt::format("'{}' could have a decimal mark or a thousands separator", text),
                     fmt::format("'{}' is a whole number; write only its digits", signal.name));
  if (const auto mark = text.find_last_not_of('0');
      mark + 1 < text.size() && mark != std::string::npos && (text[mark] == '.' || text[mark] == ','))
    return parse_integer(text.substr(0, mark));
  return std::nullopt;
}

void keep_written_outputs(const std::vector<Signal>& outputs, const std::vector<CsvCell>& written, Step& step) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto& [text, where] = written[i];
    if (text.empty())
      step.outputs[i] = unspecified;
    else if (parse_value(outputs[i], text, where) != step.outputs[i])
      throw InputError(where,
                       fmt::format("this test expects '{}' to be {}, and the model says {}", outputs[i].name, text,
                                   outputs[i].text_of(step.outputs[i])),
                       "a score means something only for tests that are right");
  }
}

} // namespace

std::optional<std::size_t> column_named(const CsvRow& header, const std::string& name) {
  for (const bool exactly : {true, false}) {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < header.size(); ++column) {
      const auto& [text, where] = header[column];
      if (exactly ? !spells(text, name) : !spells(lower_case(text), lower_case(name))) continue;
      if (found) throw InputError(where, fmt::format("there are two columns named '{}'", name));
      found = column;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<std::size_t> own_column(const CsvRow& header, const std::string& name,
                                      const std::vector<std::string>& signals) {
  if (const auto marked = column_named(header, "#" + name)) return marked;
  return std::ranges::count(signals, name, lower_case) > 0 ? std::nullopt : column_named(header, name);
}

Sheet find_sheet(const SourceFile& file, const std::vector<std::string>& names) {
  constexpr std::size_t most_rows_above = 20;
  Sheet best;
  std::size_t most_named = 0;
  for (const char separator : {',', ';', '\t'}) {
    if (separator != ',' && file.text.find(separator) == std::string::npos) continue;
    auto rows = read_csv(file, separator);
    for (std::size_t start = 0; start < std::min(rows.size(), most_rows_above); ++start) {
      const auto named = static_cast<std::size_t>(std::ranges::count_if(
          names, [&](const std::string& name) { return column_named(rows[start], name).has_value(); }));
      if (named <= most_named && !best.rows.empty()) continue;
      best = {{rows.begin() + static_cast<std::ptrdiff_t>(start), rows.end()}, separator};
      most_named = named;
      if (named == names.size()) return best;
    }
  }
  return best;
}

std::size_t required_column(const CsvRow& header, const std::string& name, std::string_view what) {
  if (const auto column = column_named(header, name)) return *column;
  std::vector<std::string> headings;
  std::ranges::transform(header, std::back_inserter(headings), &CsvCell::text);
  throw InputError(header[0].where, fmt::format("there is no column for the {} '{}'", what, name),
                   "the columns found are " + list_some(headings, 12));
}

bool is_row_of_values(const CsvRow& cells, const CsvRow& header) {
  if (cells.size() > header.size() && !cells[header.size()].text.empty())
    throw InputError(cells[header.size()].where, "this row has more cells than the header");
  return !std::ranges::equal(cells, header, {}, &CsvCell::text, &CsvCell::text);
}

Value parse_value(const Signal& signal, const std::string& text, const Location& where) {
  const auto message = [&] { return fmt::format("'{}' is not a value of '{}'", text, signal.name); };
  if (text.empty()) throw InputError(where, fmt::format("'{}' has no value here", signal.name));
  if (signal.kind == Kind::Bool) {
    const auto word = lower_case(text);
    if (word == "true" || word == "1" || word == "yes" || word == "on") return 1;
    if (word == "false" || word == "0" || word == "no" || word == "off") return 0;
    if (const auto number = parse_number(signal, text, where); number && any_truth.contains(*number)) return *number;
    throw InputError(where, message(), "write true or false, or 1 or 0");
  }
  if (signal.kind == Kind::Enumeration) {
    auto found = std::ranges::find_if(signal.literals, [&](const auto& literal) { return text == "'" + literal; });
    if (found == signal.literals.end()) found = std::ranges::find(signal.literals, text);
    if (found == signal.literals.end())
      throw InputError(where, message(), suggest_or_list(text, signal.literals, "its values are"));
    return found - signal.literals.begin();
  }
  const auto number = parse_number(signal, text, where);
  if (!number || !signal.range.contains(*number))
    throw InputError(where, message(),
                     fmt::format("write {} from {} to {}",
                                 signal.step.is_decimal() ? "a multiple of " + signal.text_of(1) : "a whole number",
                                 signal.text_of(signal.range.low), signal.text_of(signal.range.high)));
  return *number;
}

InputTable::Row parse_typed_cycle(const std::string& line, const Location& where, const Model& model, Inputs current) {
  constexpr std::size_t longest_line = 10'000;
  if (line.size() > longest_line)
    throw InputError(where, fmt::format("this line is longer than the limit of {} bytes", longest_line));
  InputTable::Row row{.inputs = std::move(current), .where = where};
  std::vector<std::string> names;
  for (const auto input : model.inputs) names.push_back(model.variables[input].name);
  const std::regex item(R"re((`[^`]*`|"[^"]*"|[^\s=,;]+)(?:\s*:?=\s*(`[^`]*`|"[^"]*"|[^\s;]*[^\s,;]))?)re");
  const auto unquoted = [](const std::string& text) {
    return text.size() > 1 && (text[0] == '`' || text[0] == '"') ? text.substr(1, text.size() - 2) : text;
  };
  for (std::sregex_iterator match(line.begin(), line.end(), item), end; match != end; ++match) {
    auto place = where;
    place.column = static_cast<int>(character_count(line.substr(0, static_cast<std::size_t>(match->position())))) + 1;
    const auto name = unquoted(match->str(1));
    const auto input = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (!(*match)[2].matched && (name.starts_with('*') || parse_integer(name)))
      row.cycles =
          static_cast<std::size_t>(parse_value(repeat_count(), name.substr(name.starts_with('*') ? 1 : 0), place));
    else if (input == names.size())
      throw InputError(place, fmt::format("there is no input '{}'", name),
                       suggest_or_list(name, names, "write NAME=VALUE; the inputs are"));
    else
      row.inputs[input] = parse_value(signal_of(model, model.inputs[input]), unquoted(match->str(2)), place);
  }
  return row;
}

InputTable read_input_table(const std::filesystem::path& path, const Model& model) {
  InputTable table{std::make_shared<const SourceFile>(read_source(path, most_megabytes))};
  std::vector<Signal> inputs;
  for (const auto input : model.inputs) inputs.push_back(signal_of(model, input));
  std::vector<std::string> names;
  std::ranges::transform(inputs, std::back_inserter(names), &Signal::name);
  const auto rows = find_sheet(*table.file, names).rows;
  if (rows.empty())
    throw InputError(path.string(), "this file is empty",
                     "its first row names the inputs, and each further row is a cycle");
  const auto& header = rows[0];
  std::vector<std::size_t> columns;
  columns.reserve(inputs.size());
  for (const auto& input : inputs) columns.push_back(required_column(header, input.name, "input"));
  std::vector<std::optional<std::size_t>> output_columns;
  for (const auto output : model.outputs) {
    const auto column = column_named(header, names.emplace_back(model.variables[output].name));
    output_columns.push_back(column && std::ranges::count(columns, *column) == 0 ? column : std::nullopt);
    table.has_outputs = table.has_outputs || output_columns.back();
  }
  const auto test_column = own_column(header, "test", names);
  const auto cycles_column = own_column(header, "cycles", names);
  for (const auto& cells : std::span(rows).subspan(1)) {
    if (!is_row_of_values(cells, header)) continue;
    const auto cell = [&](std::optional<std::size_t> column) {
      return column && *column < cells.size() ? cells[*column] : CsvCell{"", cells.back().where};
    };
    InputTable::Row row{.test = cell(test_column).text, .where = cells[0].where};
    for (std::size_t i = 0; i < inputs.size(); ++i)
      row.inputs.push_back(parse_value(inputs[i], cell(columns[i]).text, cell(columns[i]).where));
    if (const auto [text, where] = cell(cycles_column); !text.empty())
      row.cycles = static_cast<std::size_t>(parse_value(repeat_count(), text, where));
    std::ranges::transform(output_columns, std::back_inserter(row.outputs), cell);
    if (row.test.empty() && !table.rows.empty()) row.test = table.rows.back().test;
    row.starts_test = table.rows.empty() || row.test != table.rows.back().test;
    table.rows.push_back(std::move(row));
  }
  if (table.rows.empty())
    throw InputError(header[0].where, "there are no rows under this header", "each row is one cycle");
  return table;
}

std::vector<Test> tests_in(const InputTable& table, const Model& model) {
  const Interpreter interpreter(model);
  std::vector<Signal> outputs;
  for (const auto output : model.outputs) outputs.push_back(signal_of(model, output));
  std::vector<Test> tests;
  auto snapshot = interpreter.initial();
  for (const auto& row : table.rows) {
    if (row.starts_test) {
      tests.push_back({row.test.empty() ? "1" : row.test.substr(row.test.starts_with('\'') ? 1 : 0)});
      snapshot = interpreter.initial();
    }
    for (std::size_t repeat = 0; repeat < row.cycles; ++repeat) {
      const auto [refusal, error] = interpreter.step(snapshot, row.inputs);
      if (const auto& mishap = refusal ? refusal : error)
        throw InputError(row.where, "the model cannot run this cycle: " + mishap->message);
      auto& step = tests.back().steps.emplace_back(step_of(model, snapshot));
      if (table.has_outputs) keep_written_outputs(outputs, row.outputs, step);
    }
  }
  return tests;
}

} // namespace trapline
