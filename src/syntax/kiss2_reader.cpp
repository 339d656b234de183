#include "syntax/kiss2_reader.hpp"

#include "support/text.hpp"
#include "syntax/cube.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace trapline::syntax {
namespace {

using Row = ast::CubeTable::Row;
using Line = std::vector<ast::Name>;

constexpr int any_state = -1;
constexpr std::size_t most_bits = 1024;
constexpr std::size_t most_rows = 1'000'000;
constexpr std::size_t most_joint_rows = 2000;
constexpr std::string_view row_example = "a row is: inputs, state, next state, outputs; for example: 1-0 idle run 01";

/// The words before any comment.
Line words_of(std::string_view text, Location where) {
  Line words;
  text = text.substr(0, text.find('#'));
  for (auto rest = trim(text); !rest.empty();) {
    const auto word = rest.substr(0, std::min(rest.find_first_of(" \t"), rest.find("\u00A0")));
    where.column = 1 + static_cast<int>(character_count({text.begin(), word.begin()}));
    where.length = static_cast<int>(character_count(word));
    words.push_back({std::string(word), where});
    rest = trim(rest.substr(word.size()));
  }
  return words;
}

/// Whether `a` specifies all that `b` does.
bool says_as_much(const Row& a, const Row& b) {
  return is_within(a.outputs, b.outputs) && (a.target == b.target || b.target == any_state);
}

std::ptrdiff_t left_open(const Row& row) {
  return std::ranges::count(row.outputs, '-') + (row.target == any_state ? 1 : 0);
}

class Kiss2Reader {
public:
  explicit Kiss2Reader(const SourceFile& file) : file_(file) {}

  ast::CubeTable read() {
    table_.where = {&file_};
    int number = 0;
    for (const auto text : std::views::split(file_.text, '\n')) {
      const auto line = words_of({text.begin(), text.end()}, {&file_, ++number});
      if (line.empty()) continue;
      if (line[0].text.starts_with('.'))
        read_directive(line);
      else
        read_row(line);
    }
    if (written_.empty()) throw InputError(table_.where, "this table has no rows", std::string(row_example));
    check_counts();
    table_.initial_state = initial_state();
    list_rows_by_state();
    return std::move(table_);
  }

private:
  struct Count {
    std::size_t value;
    Location where;
  };

  void read_directive(const Line& line) {
    static const std::set<std::string> ignored{".model",   ".start_kiss", ".ilb",  ".ob",          ".inputs",
                                               ".outputs", ".clock",      ".code", ".latch_order", ".type"};
    const auto name = lower_case(line[0].text);
    if (name == ".e" || name == ".end" || name == ".end_kiss") has_ended_ = true;
    if (has_ended_ || ignored.contains(name)) return;
    if (name != ".i" && name != ".o" && name != ".p" && name != ".s" && name != ".r")
      throw InputError(line[0].where, fmt::format("KISS2 has no directive '{}'", line[0].text),
                       "the directives are .i, .o, .p, .s, .r and .e");
    if (line.size() != 2)
      throw InputError(line[line.size() == 1 ? 0 : 2].where,
                       fmt::format("'{}' takes one {}", name, name == ".r" ? "state" : "number"));
    const auto& [text, where] = line[1];
    if (name == ".r") {
      if (reset_ && reset_->text != text) throw InputError(where, "the initial state is already " + reset_->text);
      reset_ = line[1];
      return;
    }
    const auto value = parse_integer(text).value_or(-1);
    if (value < 0) throw InputError(where, fmt::format("'{}' is not a count", text));
    const auto known = counts_.try_emplace(name, static_cast<std::size_t>(value), where).first->second;
    if (known.value != static_cast<std::size_t>(value))
      throw InputError(where, fmt::format("line {} has already made this {}", known.where.line, known.value));
    if (name == ".o" && value == 0)
      throw InputError(where, "this machine has no outputs, so a test would have nothing to check");
  }

  void read_row(Line line) {
    const auto where = line[0].where;
    if (has_ended_) throw InputError(where, "this stands after the end of the table", "a file holds one machine");
    if (const auto inputs = counts_.find(".i"); inputs != counts_.end() && inputs->second.value == 0)
      line.insert(line.begin(), {"", where});
    if (line.size() != 4)
      throw InputError(line[std::min<std::size_t>(line.size() - 1, 4)].where,
                       fmt::format("this row has too {} fields", line.size() < 4 ? "few" : "many"),
                       std::string(row_example));
    written_.push_back(
        {bits(line[0], ".i", "input"), state(line[1]), state(line[2]), bits(line[3], ".o", "output"), where});
  }

  /// Without the directive, the first row sets the width.
  std::string bits(const ast::Name& field, const std::string& directive, const std::string& noun) {
    const auto& [text, where] = field;
    if (const auto bad = text.find_first_not_of("01-"); bad != std::string::npos)
      throw InputError(Location{&file_, where.line, where.column + static_cast<int>(bad)},
                       fmt::format("an {} must be 0, 1 or -", noun), std::string(row_example));
    const auto width = counts_.try_emplace(directive, text.size(), where).first->second;
    if (width.value != text.size())
      throw InputError(where, fmt::format("this row has {}, but line {} says {}", count_of(text.size(), noun),
                                          width.where.line, width.value));
    if (text.size() > most_bits)
      throw InputError(where, fmt::format("this row has more {}s than the limit of {}", noun, grouped(most_bits)));
    return text;
  }

  int state(const ast::Name& name) {
    if (name.text == "*" || name.text == "-") return any_state;
    const auto [entry, added] = numbers_.try_emplace(name.text, static_cast<int>(table_.states.size()));
    if (added) table_.states.push_back(name);
    return entry->second;
  }

  /// A wrong count is the only sign of a file cut short, or of a misspelt state.
  void check_counts() const {
    if (const auto rows = counts_.find(".p"); rows != counts_.end() && rows->second.value != written_.size())
      throw InputError(rows->second.where,
                       fmt::format("the table has {}, not {}", count_of(written_.size(), "row"), rows->second.value),
                       "if the rows are right, correct or remove this line");
    if (const auto states = counts_.find(".s"); states != counts_.end() && states->second.value < numbers_.size())
      throw InputError(
          states->second.where,
          fmt::format("the table names {}, not {}", count_of(numbers_.size(), "state"), states->second.value),
          "if no state is misspelt, correct or remove this line");
  }

  int initial_state() const {
    if (reset_) {
      if (const auto found = numbers_.find(reset_->text); found != numbers_.end()) return found->second;
      const auto names = std::views::keys(numbers_);
      throw InputError(reset_->where, fmt::format("no row names the state '{}'", reset_->text),
                       suggest_or_list(reset_->text, {names.begin(), names.end()}, "the states are"));
    }
    const auto first = std::ranges::find_if(written_, [](const Row& row) { return row.source != any_state; });
    if (first == written_.end())
      throw InputError(written_[0].where, "nothing says which state is initial", "add a line such as: .r idle");
    return first->source;
  }

  void list_rows_by_state() {
    const int unspecified = static_cast<int>(table_.states.size());
    std::vector<std::vector<Row>> by_state(table_.states.size());
    std::size_t total = 0;
    for (const auto& row : written_) {
      const bool is_for_all = row.source == any_state;
      for (int from = is_for_all ? 0 : row.source; from < (is_for_all ? unspecified : row.source + 1); ++from, ++total)
        by_state[static_cast<std::size_t>(from)].emplace_back(row).source = from;
      if (total > most_rows)
        throw InputError(
            row.where,
            fmt::format("with a row for each state that '*' stands for, this table has more than the limit of {} rows",
                        grouped(most_rows)));
    }
    for (auto& rows : by_state) {
      resolve_overlaps(rows);
      std::ranges::move(rows, std::back_inserter(table_.rows));
    }
    for (auto& row : table_.rows) {
      if (row.target != any_state) continue;
      if (std::ssize(table_.states) == unspecified) table_.states.push_back({"*", row.where});
      row.target = unspecified;
    }
  }

  /// All rows that match apply, but a machine takes only the first, so that one must say all that the others do.
  void resolve_overlaps(std::vector<Row>& rows) const {
    std::set<std::tuple<std::string, int, std::string>> known;
    for (const auto& row : rows) known.emplace(row.inputs, row.target, row.outputs);
    const auto most = rows.size() + most_joint_rows;
    for (std::size_t later = 1; later < rows.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        auto joint = joint_row(rows[earlier], rows[later]);
        if (!joint || !known.emplace(joint->inputs, joint->target, joint->outputs).second) continue;
        if (rows.size() == most)
          throw InputError(
              joint->where,
              fmt::format("rows that each give only some outputs overlap here in more than the limit of {} ways",
                          grouped(most_joint_rows)),
              "write 0 or 1 for the outputs of rows that overlap");
        rows.push_back(std::move(*joint));
      }
    }
    std::ranges::stable_sort(rows, {}, left_open);
  }

  /// What the two say together, if they overlap and that is more than either says.
  std::optional<Row> joint_row(const Row& a, const Row& b) const {
    const auto inputs = intersection(a.inputs, b.inputs);
    if (!inputs || says_as_much(a, b) || says_as_much(b, a)) return std::nullopt;
    const auto outputs = intersection(a.outputs, b.outputs);
    if (outputs && (a.target == b.target || a.target == any_state || b.target == any_state))
      return Row{*inputs, a.source, std::max(a.target, b.target), *outputs, b.where};
    throw InputError(b.where,
                     fmt::format("this machine is nondeterministic: for inputs {} in state '{}', line {} gives {}",
                                 *inputs, table_.states[static_cast<std::size_t>(a.source)].text, a.where.line,
                                 outputs ? "another next state" : "other outputs"),
                     "a test needs one right answer for each input; narrow one of the two rows");
  }

  const SourceFile& file_;
  ast::CubeTable table_;
  std::vector<Row> written_;
  std::map<std::string, Count> counts_;
  std::map<std::string, int> numbers_;
  std::optional<ast::Name> reset_;
  bool has_ended_ = false;
};

} // namespace

ast::CubeTable read_kiss2(const SourceFile& file) { return Kiss2Reader(file).read(); }

} // namespace trapline::syntax
