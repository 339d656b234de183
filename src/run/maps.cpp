#include "run/maps.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cmath>
#include <set>

namespace trapline {
namespace {

using Names = std::vector<std::string>;

/// What all kinds of map have in common.
class MapFile {
public:
  explicit MapFile(const SourceFile& file) : file_(file) {
    try {
      root = toml::parse(file.text);
    } catch (const toml::parse_error& error) {
      throw InputError(location_of(error.source()), "this is not valid TOML: " + std::string(error.description()),
                       "text goes between quotes; 'trapline map' writes a file to start from");
    }
  }

  toml::table root;

  [[noreturn]] void fail(const toml::node& node, std::string message, std::string hint = {}) const {
    if (&node == &root) throw InputError(file_.path, std::move(message), std::move(hint));
    throw InputError(location_of(node.source()), std::move(message), std::move(hint));
  }

  const toml::table& table(const toml::node& node, const Names& keys) const {
    if (!node.is_table())
      fail(node, "a table is needed here", fmt::format("write {{ {} = ... }}", keys.empty() ? "name" : keys[0]));
    for (const auto& [key, value] : *node.as_table())
      if (std::ranges::count(keys, key.str()) == 0)
        throw InputError(location_of(key.source()), fmt::format("'{}' means nothing here", key.str()),
                         suggest_or_list(key.str(), keys, "there are"));
    return *node.as_table();
  }

  const toml::node& member(const toml::table& owner, std::string_view key, std::string hint = {}) const {
    if (!owner.contains(key)) fail(owner, fmt::format("'{}' is missing", key), std::move(hint));
    return *owner.get(key);
  }

  std::string text(const toml::node& node) const {
    if (!node.is_string()) fail(node, "text in quotes is needed here");
    return node.as_string()->get();
  }

  double number(const toml::node& node) const {
    const auto value = node.is_boolean() ? std::optional(node.value_or(false) ? 1.0 : 0.0) : node.value<double>();
    if (!value || !std::isfinite(*value)) fail(node, "a number is needed here");
    return *value;
  }

  int whole(const toml::node& node, int least, int most) const {
    const auto value = node.is_integer() ? node.as_integer()->get() : INT64_MIN;
    if (value < least || value > most)
      fail(node, fmt::format("a whole number from {} to {} is needed here", least, most));
    return static_cast<int>(value);
  }

  /// One item needs no brackets.
  static std::vector<const toml::node*> items(const toml::node* node) {
    std::vector<const toml::node*> all;
    if (node != nullptr && !node->is_array()) all.push_back(node);
    if (node != nullptr && node->is_array())
      for (const auto& item : *node->as_array()) all.push_back(&item);
    return all;
  }

  /// Calls `read` with each signal and its entry, which only `is_optional` lets be null.
  template <class Read>
  auto wires(std::string_view section, const std::vector<Signal>& signals, bool is_optional, const Read& read) const {
    Names names;
    std::ranges::transform(signals, std::back_inserter(names), &Signal::name);
    const auto* const entries = root.contains(section) ? &table(*root.get(section), names) : nullptr;
    std::vector<decltype(read(signals[0], &root))> result;
    for (const auto& signal : signals) {
      const auto* const entry = entries == nullptr ? nullptr : entries->get(signal.name);
      if (entry == nullptr && !is_optional)
        fail(entries == nullptr ? root : *entries,
             fmt::format("[{}] does not say where '{}' is", section, signal.name));
      result.push_back(read(signal, entry));
    }
    return result;
  }

  /// The entry may have these keys, and those that convert this kind of signal.
  const toml::table& wire(const toml::node& entry, const Signal& signal, Names keys) const {
    if (signal.kind == Kind::Integer) keys.insert(keys.end(), {"scale", "offset"});
    if (signal.kind != Kind::Integer) keys.emplace_back(signal.kind == Kind::Bool ? "invert" : "values");
    return table(entry, keys);
  }

  /// In the order of the literals.
  std::vector<const toml::node*> codes(const toml::table& entry, const Signal& signal) const {
    std::vector<const toml::node*> all;
    if (const auto* const values = entry.get("values")) {
      const auto& given = table(*values, signal.literals);
      for (const auto& literal : signal.literals) all.push_back(&member(given, literal));
    }
    return all;
  }

  Conversion conversion(const toml::table& entry) const {
    Conversion result;
    if (const auto* const scale = entry.get("scale")) result.scale = number(*scale);
    if (result.scale == 0) fail(entry, "the scale cannot be 0");
    if (const auto* const offset = entry.get("offset")) result.offset = number(*offset);
    if (const auto* const invert = entry.get("invert")) result.is_inverted = number(*invert) != 0;
    return result;
  }

  Conversion numbered_conversion(const toml::table& entry, const Signal& signal) const {
    auto result = conversion(entry);
    for (const auto* const code : codes(entry, signal)) {
      if (std::ranges::count(result.codes, number(*code)) > 0) fail(*code, "two values have this number");
      result.codes.push_back(number(*code));
    }
    return result;
  }

private:
  Location location_of(const toml::source_region& region) const {
    return {&file_, std::max(1, static_cast<int>(region.begin.line)),
            std::max(1, static_cast<int>(region.begin.column))};
  }

  const SourceFile& file_;
};

class ModbusMapReader {
public:
  ModbusMapReader(const SourceFile& file, const Suite& suite) : file_(file), suite_(suite) {}

  ModbusMap read() {
    const auto& root = file_.table(file_.root, {"host", "port", "unit", "word_order", "cycle_ms", "handshake", "reset",
                                                "finish", "inputs", "outputs"});
    const auto* const no_default = "name the rig; Trapline drives no host unless told to";
    constexpr int standard_port = 502;
    ModbusMap map{file_.text(file_.member(root, "host", no_default)), standard_port, 1};
    if (trim(map.host).empty()) file_.fail(*root.get("host"), "the host is empty", no_default);
    if (const auto* const port = root.get("port")) map.port = file_.whole(*port, 1, UINT16_MAX);
    if (const auto* const unit = root.get("unit")) map.unit = file_.whole(*unit, 0, UINT8_MAX);
    if (const auto* const order = root.get("word_order"))
      map.has_low_word_first = choice(*order, {"high_first", "low_first"}) == 1;
    read_timing(map);
    map.inputs = file_.wires("inputs", suite_.inputs, false,
                             [&](const Signal& signal, const toml::node* entry) { return wire(signal, *entry, true); });
    map.outputs = file_.wires("outputs", suite_.outputs, false, [&](const Signal& signal, const toml::node* entry) {
      return wire(signal, *entry, false);
    });
    map.reset = actions(&file_.member(
        root, "reset", "every test starts from the rig's power-up state; list the steps that bring it there"));
    if (map.reset.empty())
      file_.fail(*root.get("reset"), "the reset has no steps", "every test starts from the rig's power-up state");
    map.finish = actions(root.get("finish"));
    return map;
  }

private:
  static Names tables() { return {"coil", "discrete", "holding", "input"}; }
  static Names place_keys(const Names& more) {
    auto keys = tables();
    keys.insert(keys.end(), more.begin(), more.end());
    return keys;
  }

  std::size_t choice(const toml::node& node, const Names& choices) const {
    const auto text = file_.text(node);
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end())
      file_.fail(node, fmt::format("'{}' means nothing here", text), suggest_or_list(text, choices, "there are"));
    return static_cast<std::size_t>(found - choices.begin());
  }

  void read_timing(ModbusMap& map) {
    const auto& root = file_.root;
    if (const auto* const node = root.get("handshake")) {
      const auto& handshake = file_.table(*node, {"request", "done"});
      const auto counter = [&](std::string_view key, bool is_written) {
        const auto& entry = file_.table(file_.member(handshake, key), {"holding", "input"});
        return claimed(entry, place(entry, is_written));
      };
      map.handshake = {counter("request", true), counter("done", false)};
    }
    const auto* const own = root.get("cycle_ms");
    map.period =
        std::chrono::duration<double, std::milli>(own != nullptr ? file_.number(*own) : suite_.cycle_ms.value_or(0));
    if (!map.handshake && map.period.count() <= 0)
      file_.fail(own != nullptr ? *own : root, "there is no cycle time to keep", "give cycle_ms, or a [handshake]");
  }

  ModbusPlace place(const toml::table& entry, bool is_written) const {
    const auto names = tables();
    const auto is_given = [&](const std::string& name) { return entry.contains(name); };
    if (std::ranges::count_if(names, is_given) != 1)
      file_.fail(entry, "one address is needed here", "write one of coil = N, discrete = N, holding = N and input = N");
    const auto name = std::ranges::find_if(names, is_given);
    ModbusPlace result{static_cast<ModbusPlace::Table>(name - names.begin())};
    if (is_written && (*name == "discrete" || *name == "input"))
      file_.fail(entry, fmt::format("Modbus cannot write to '{}'", *name), "use a coil or a holding register");
    if (!result.is_register() && (entry.contains("type") || entry.contains("bit")))
      file_.fail(entry, "only a register has a type or bits");
    if (const auto* const type = entry.get("type"))
      result.type = static_cast<ModbusPlace::Type>(choice(*type, {"uint16", "int16", "uint32", "int32", "float32"}));
    constexpr int last_bit = 15;
    if (const auto* const bit = entry.get("bit")) result.bit = file_.whole(*bit, 0, last_bit);
    result.address = file_.whole(*entry.get(*name), 0, UINT16_MAX + 1 - result.width());
    return result;
  }

  /// An output that shared its place with an input would only echo the test.
  ModbusPlace claimed(const toml::table& entry, ModbusPlace place) {
    const unsigned bits = place.bit ? 1U << static_cast<unsigned>(*place.bit) : UINT16_MAX;
    for (int word = 0; word < place.width(); ++word) {
      auto& taken = taken_[{place.table, place.address + word}];
      if ((taken & bits) != 0) file_.fail(entry, "another signal already has this address");
      taken |= bits;
    }
    return place;
  }

  void require_room(const toml::table& entry, const ModbusPlace& place, double raw) const {
    constexpr std::array<std::pair<double, double>, 5> ranges{
        {{0, UINT16_MAX}, {INT16_MIN, INT16_MAX}, {0, UINT32_MAX}, {INT32_MIN, INT32_MAX}, {-1e38, 1e38}}};
    const auto [least, most] = place.is_register() && !place.bit ? ranges[index_of(place.type)] : std::pair(0.0, 1.0);
    if (std::round(raw) < least || std::round(raw) > most)
      file_.fail(entry, fmt::format("{} does not fit here, where there is room for {} to {}", raw, least, most),
                 "use a register, and give it a type: int16, uint32, int32 or float32");
  }

  ModbusMap::Wire wire(const Signal& signal, const toml::node& node, bool is_written) {
    const auto& entry = file_.wire(node, signal, place_keys({signal.kind == Kind::Bool ? "bit" : "type"}));
    ModbusMap::Wire result{claimed(entry, place(entry, is_written)), file_.numbered_conversion(entry, signal)};
    const auto& conversion = result.conversion;
    const auto range = signal.values();
    for (const auto value : {range.low, range.high})
      require_room(entry, result.place, conversion.raw_of(signal, value));
    for (const auto code : conversion.codes) require_room(entry, result.place, code);
    if (const auto spacing = std::abs(conversion.spacing(signal));
        spacing < 1 && result.place.type != ModbusPlace::Type::Float32)
      file_.fail(entry, fmt::format("whole numbers cannot tell the values of '{}' apart", signal.name),
                 fmt::format("give it scale = {:g}, or type = \"float32\"", conversion.scale / spacing));
    return result;
  }

  std::vector<ModbusMap::Action> actions(const toml::node* list) const {
    std::vector<ModbusMap::Action> all;
    for (const auto* const node : MapFile::items(list)) {
      const auto& entry = file_.table(*node, place_keys({"type", "write", "until", "wait_ms"}));
      if (std::ranges::count_if(std::array{"write", "until", "wait_ms"},
                                [&](const char* key) { return entry.contains(key); }) != 1)
        file_.fail(entry, "a step needs one of write, until and wait_ms", "for example { coil = 100, write = true }");
      auto& action = all.emplace_back();
      if (const auto* const pause = entry.get("wait_ms")) {
        action.pause = std::chrono::milliseconds(file_.whole(*pause, 0, INT32_MAX));
        continue;
      }
      action.is_awaited = entry.contains("until");
      action.value = file_.number(*entry.get(action.is_awaited ? "until" : "write"));
      require_room(entry, action.place.emplace(place(entry, !action.is_awaited)), action.value);
    }
    return all;
  }

  MapFile file_;
  const Suite& suite_;
  std::map<std::pair<ModbusPlace::Table, int>, unsigned> taken_;
};

} // namespace

CMap read_c_map(const SourceFile& file, const Suite& suite) {
  const MapFile toml(file);
  const auto& root = toml.table(toml.root, {"include", "declare", "reset", "step", "inputs", "outputs"});
  const auto code = [&](const toml::node* node) {
    if (node == nullptr) return CodeText();
    // Text of several lines usually starts under its key.
    const auto text = toml.text(*node);
    return CodeText{text, static_cast<int>(node->source().end.line) - static_cast<int>(std::ranges::count(text, '\n'))};
  };
  const auto needed = [&](const toml::node& node, const std::string& what) {
    auto result = code(&node);
    if (trim(result.text).empty()) toml.fail(node, fmt::format("fill in the C for {}", what));
    return result;
  };
  const auto wire = [&](const Signal& signal, const toml::node* node) {
    const auto what = fmt::format("'{}'", signal.name);
    if (node->is_string()) return CMap::Wire{needed(*node, what)};
    const auto& entry = toml.wire(*node, signal, {"c"});
    CMap::Wire result{needed(toml.member(entry, "c"), what), toml.conversion(entry)};
    for (const auto* const constant : toml.codes(entry, signal))
      result.codes.push_back(constant->is_string() ? needed(*constant, "this value").text
                                                   : fmt::format("{}", toml.number(*constant)));
    return result;
  };
  CMap map{file.path,
           {},
           code(root.get("declare")),
           code(root.get("reset")),
           needed(toml.member(root, "step"), "one cycle")};
  std::ranges::transform(MapFile::items(root.get("include")), std::back_inserter(map.includes), code);
  map.inputs = toml.wires("inputs", suite.inputs, false, wire);
  map.outputs = toml.wires("outputs", suite.outputs, false, wire);
  return map;
}

ModbusMap read_modbus_map(const SourceFile& file, const Suite& suite) { return ModbusMapReader(file, suite).read(); }

ColumnMap read_column_map(const SourceFile& file, const Suite& suite) {
  const MapFile toml(file);
  toml.table(toml.root, {"inputs", "outputs"});
  const auto wire = [&](const Signal& signal, const toml::node* node) {
    if (node == nullptr || node->is_string()) return ColumnMap::Wire{node == nullptr ? signal.name : toml.text(*node)};
    const auto& entry = toml.wire(*node, signal, {"column"});
    const auto* const column = entry.get("column");
    return ColumnMap::Wire{column == nullptr ? signal.name : toml.text(*column),
                           entry.size() > (column == nullptr ? 0 : 1)
                               ? std::optional(toml.numbered_conversion(entry, signal))
                               : std::nullopt};
  };
  return {toml.wires("inputs", suite.inputs, true, wire), toml.wires("outputs", suite.outputs, true, wire)};
}

} // namespace trapline
