#pragma once

#include "run/conversion.hpp"

/// Mapping files, which say where a system has each of a suite's signals. The readers throw InputError.
namespace trapline {

struct CodeText {
  std::string text;
  int line = 1; ///< In the map.
};

struct CMap {
  struct Wire {
    CodeText code;
    Conversion conversion;
    std::vector<std::string> codes; ///< C constants for the literals. The compiler finds their numbers.
  };

  std::string path;
  std::vector<CodeText> includes;
  CodeText declarations;
  CodeText reset;
  CodeText step;
  std::vector<Wire> inputs;
  std::vector<Wire> outputs;
};

CMap read_c_map(const SourceFile& file, const Suite& suite);

struct ModbusPlace {
  enum class Table { Coil, Discrete, Holding, Input };
  enum class Type { Uint16, Int16, Uint32, Int32, Float32 };

  Table table = Table::Coil;
  int address = 0;
  Type type = Type::Uint16;
  std::optional<int> bit;

  bool is_register() const { return table >= Table::Holding; }
  int width() const { return type >= Type::Uint32 ? 2 : 1; }
};

struct ModbusMap {
  struct Wire {
    ModbusPlace place;
    Conversion conversion;
  };
  /// Writes the value; or with `is_awaited`, reads until it is there; or without a place, waits.
  struct Action {
    std::optional<ModbusPlace> place;
    double value = 0;
    bool is_awaited = false;
    Seconds pause{};
  };
  /// The rig runs one cycle when `request` changes, and then copies it to `done`.
  struct Handshake {
    ModbusPlace request;
    ModbusPlace done;
  };

  std::string host;
  int port = 0;
  int unit = 0;
  bool has_low_word_first = false;
  Seconds period{};
  std::optional<Handshake> handshake;
  std::vector<Action> reset;
  std::vector<Action> finish;
  std::vector<Wire> inputs;
  std::vector<Wire> outputs;
};

ModbusMap read_modbus_map(const SourceFile& file, const Suite& suite);

struct ColumnMap {
  struct Wire {
    std::string heading;
    std::optional<Conversion> conversion; ///< Without one, values are written as in the model.
  };
  std::vector<Wire> inputs;
  std::vector<Wire> outputs;
};

/// Signals that the file leaves out have columns of their own names. So do all, if it is empty.
ColumnMap read_column_map(const SourceFile& file, const Suite& suite);

} // namespace trapline
