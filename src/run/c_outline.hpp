#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace trapline {

/// What some C files declare at their top level, as far as that can be seen without a preprocessor. It only serves to
/// guess a first map.
struct COutline {
  struct Variable {
    std::string type; ///< Without `const`, storage class and stars.
    std::string name;
    bool is_pointer = false;
    bool is_const = false;
  };
  struct Function {
    Variable result; ///< With the function's name.
    std::vector<Variable> parameters;
  };

  std::vector<std::filesystem::path> to_include;
  std::map<std::string, std::vector<Variable>> structs;
  std::map<std::string, std::vector<std::string>> enumerations;
  std::vector<Function> functions;
  std::vector<Variable> globals;
};

/// Reads the headers among the files, and those beside them that they include. With `reads_sources`, it reads the
/// sources too, which the map must then include. Throws InputError.
COutline outline_of(const std::vector<std::filesystem::path>& files, bool reads_sources);

} // namespace trapline
