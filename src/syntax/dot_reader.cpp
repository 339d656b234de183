#include "syntax/dot_reader.hpp"

#include "support/text.hpp"

#include <cgraph.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <regex>
#include <unordered_map>

/// Resets cgraph's lexer. No header declares it, so it is weak: a cgraph without it still links.
extern "C" [[gnu::weak]] int aaglex_destroy();

namespace trapline::syntax {
namespace {

using Graph = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;

Graph parse_graph(const SourceFile& file) {
  agseterr(AGMAX);
  // cgraph keeps what followed the last file's graph, and would read it as the start of this file.
  if (aaglex_destroy != nullptr) aaglex_destroy();
  agreseterrors();
  agreadline(1);
  Graph graph(agmemread(file.text.c_str()), agclose);
  if (graph && agerrors() < AGERR) return graph;
  const std::unique_ptr<char, void (*)(void*)> raw(agerrors() == 0 ? nullptr : aglasterr(), std::free);
  const std::string message = raw ? raw.get() : "";
  std::smatch match;
  Location where{&file};
  if (std::regex_search(message, match, std::regex("line ([0-9]{1,9})"))) where.line = std::stoi(match[1]);
  const auto near = std::regex_search(message, match, std::regex("near '.*'")) ? " " + match.str() : "";
  throw InputError(where, "this is not valid DOT" + near,
                   "a machine looks like: digraph g { s0 -> s1 [label=\"in/out\"] }");
}

class Symbols {
public:
  explicit Symbols(std::vector<std::string>& names) : names_(names) {}
  int number(std::string_view name) {
    const auto [entry, added] = numbers_.try_emplace(std::string(name), static_cast<int>(names_.size()));
    if (added) names_.emplace_back(name);
    return entry->second;
  }

private:
  std::vector<std::string>& names_;
  std::unordered_map<std::string, int> numbers_;
};

struct EdgeLabel {
  std::vector<std::string> events;
  std::optional<std::string> reply;
};

std::string html_text(std::string_view html) {
  auto text = std::string(trim(html));
  for (const auto& [entity, character] : {std::pair{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}})
    text = replace_all(text, entity, character);
  return text;
}

/// `in1 | in2<br />out`.
EdgeLabel split_html_label(std::string_view label) {
  EdgeLabel result;
  if (const auto line_break = lower_case(label).find("<br"); line_break != std::string::npos) {
    result.reply = html_text(label.substr(label.find('>', line_break) + 1));
    label = label.substr(0, line_break);
  } else if (const auto slash = label.find('/'); slash != std::string_view::npos) {
    result.reply = html_text(label.substr(slash + 1));
    label = label.substr(0, slash);
  }
  for (auto bar = label.find('|'); bar != std::string_view::npos; bar = label.find('|')) {
    result.events.push_back(html_text(label.substr(0, bar)));
    label.remove_prefix(bar + 1);
  }
  result.events.push_back(html_text(label));
  return result;
}

/// A slash with spaces around it wins, so that symbols may hold slashes of their own.
std::size_t find_separator(std::string_view label) {
  const auto spaced = label.find(" / ");
  return spaced == std::string_view::npos ? label.find('/') : spaced + 1;
}

/// `{ A | out }` or `A / out`.
std::optional<std::string> moore_output(std::string_view label) {
  label = trim(label);
  if (label.starts_with('{') && label.ends_with('}')) label = label.substr(1, label.size() - 2);
  auto separator = label.find('|');
  if (separator == std::string_view::npos) separator = find_separator(label);
  if (separator == std::string_view::npos) return std::nullopt;
  return std::string(trim(label.substr(separator + 1)));
}

class DotReader {
public:
  explicit DotReader(const SourceFile& file) : file_(file), graph_(parse_graph(file)) {}

  ast::MachineTable read() {
    table_.where = {&file_};
    if (agisdirected(graph_.get()) == 0) fail({&file_}, "this graph is not directed", "write 'digraph' and '->'");
    collect();
    if (edges_.empty()) fail({&file_}, "this graph has no transitions");
    table_.initial_state = state_numbers_.at(initial_node());
    const bool moore = std::ranges::all_of(nodes_, [&](auto* node) { return output_of(node).has_value(); }) &&
                       !std::ranges::all_of(edges_, [&](auto* edge) { return split(edge).reply.has_value(); });
    if (moore) table_.initial_reply = replies_.number(output_of(initial_node()).value_or(""));
    for (auto* edge : edges_) add_rows(edge, moore);
    return std::move(table_);
  }

private:
  static std::string_view attribute(void* object, std::string name) {
    const char* const value = agget(object, name.data());
    return value == nullptr ? "" : value;
  }
  static bool is_start_marker(Agnode_t* node) { return std::string_view(agnameof(node)).starts_with("__start"); }
  static std::optional<std::string> output_of(Agnode_t* node) { return moore_output(attribute(node, "label")); }

  [[noreturn]] static void fail(const Location& where, std::string message, std::string hint = {}) {
    throw InputError(where, std::move(message), std::move(hint));
  }

  /// Graphviz keeps no positions, so this looks for the last line that could have declared the edge.
  Location place_of(Agedge_t* edge) const {
    const std::string_view text = file_.text;
    Location place{&file_};
    std::size_t found = std::string_view::npos;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('\n', start), text.size());
      const auto line = text.substr(start, end - start);
      const auto arrow = line.find("->");
      if (arrow == std::string_view::npos) continue;
      const auto names = [](std::string_view part) {
        return replace_all(trim(part.substr(0, part.find_first_of("[;"))), "\"", "");
      };
      if (names(line.substr(0, arrow)) == agnameof(agtail(edge)) &&
          names(line.substr(arrow + 2)) == agnameof(aghead(edge)) &&
          line.find(attribute(edge, "label")) != std::string_view::npos)
        found = start + line.find_first_not_of(" \t");
    }
    return found == std::string_view::npos ? place : locate(file_, found);
  }

  void collect() {
    for (auto* node = agfstnode(graph_.get()); node != nullptr; node = agnxtnode(graph_.get(), node)) {
      const bool marker = is_start_marker(node);
      if (!marker) {
        state_numbers_[node] = static_cast<int>(nodes_.size());
        nodes_.push_back(node);
        table_.states.emplace_back(agnameof(node));
      }
      for (auto* edge = agfstout(graph_.get(), node); edge != nullptr; edge = agnxtout(graph_.get(), edge)) {
        if (is_start_marker(aghead(edge)))
          fail(place_of(edge), "this edge leads to the start marker, which is no state");
        (marker ? start_edges_ : edges_).push_back(edge);
      }
    }
    std::ranges::sort(edges_, {}, [](Agedge_t* edge) { return static_cast<unsigned>(AGSEQ(edge)); });
  }

  Agnode_t* initial_node() const {
    for (auto* edge : start_edges_)
      if (aghead(edge) != aghead(start_edges_[0]))
        fail(place_of(edge), "this machine is nondeterministic: it has several initial states");
    if (!start_edges_.empty()) return aghead(start_edges_[0]);
    const auto ringed = std::ranges::find_if(nodes_, [](auto* n) { return attribute(n, "shape") == "doublecircle"; });
    return ringed == nodes_.end() ? nodes_[0] : *ringed;
  }

  static EdgeLabel split(Agedge_t* edge, bool has_reply = true) {
    const auto label = attribute(edge, "label");
    // Graphviz keeps the mark for HTML in front of its own copy of the text.
    if (!label.empty() && aghtmlstr(const_cast<char*>(&label.front())) != 0) return split_html_label(label);
    const auto slash = has_reply ? find_separator(label) : std::string_view::npos;
    EdgeLabel result{{std::string(trim(label.substr(0, slash)))}};
    if (slash != std::string_view::npos) result.reply = trim(label.substr(slash + 1));
    return result;
  }

  void add_rows(Agedge_t* edge, bool moore) {
    auto label = split(edge, !moore);
    if (moore) label.reply = output_of(aghead(edge));
    if (label.events[0].empty())
      fail(place_of(edge),
           fmt::format("the edge {} -> {} names no input", agnameof(agtail(edge)), agnameof(aghead(edge))),
           "label it \"input/output\"");
    if (!label.reply) fail_without_output(edge);
    for (const auto& event : label.events) {
      const ast::MachineTable::Row row{state_numbers_.at(agtail(edge)), events_.number(event),
                                       replies_.number(label.reply.value_or("")), state_numbers_.at(aghead(edge))};
      const auto [known, added] = row_numbers_.try_emplace({row.source, row.event}, table_.rows.size());
      if (added)
        table_.rows.push_back(row);
      else if (const auto& other = table_.rows[known->second]; other.reply != row.reply || other.target != row.target)
        fail(place_of(edge),
             fmt::format("this machine is nondeterministic: state '{}' has two transitions for input '{}'",
                         agnameof(agtail(edge)), event),
             "a test needs one right answer for each input; keep one of the two");
    }
  }

  [[noreturn]] void fail_without_output(Agedge_t* edge) const {
    const bool has_outputs = std::ranges::any_of(edges_, [](auto* other) { return split(other).reply.has_value(); }) ||
                             std::ranges::any_of(nodes_, [](auto* node) { return output_of(node).has_value(); });
    fail(place_of(edge),
         has_outputs ? fmt::format("the edge {} -> {} has no output, and not every state has one",
                                   agnameof(agtail(edge)), agnameof(aghead(edge)))
                     : "this machine has no outputs: it is an acceptor (DFA), so a test would have nothing to check",
         R"(label edges "input/output" (Mealy), or states "name|output" (Moore))");
  }

  const SourceFile& file_;
  Graph graph_;
  ast::MachineTable table_;
  Symbols events_{table_.events};
  Symbols replies_{table_.replies};
  std::vector<Agnode_t*> nodes_;
  std::vector<Agedge_t*> edges_;
  std::vector<Agedge_t*> start_edges_;
  std::unordered_map<Agnode_t*, int> state_numbers_;
  std::map<std::pair<int, int>, std::size_t> row_numbers_;
};

} // namespace

ast::MachineTable read_dot(const SourceFile& file) { return DotReader(file).read(); }

} // namespace trapline::syntax
