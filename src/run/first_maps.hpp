#pragma once

#include "suite/suite.hpp"

#include <filesystem>

/// Mapping files for a user to edit.
namespace trapline {

struct FirstMap {
  std::string text;
  std::vector<std::string> gaps; ///< What the user must fill in.
};

/// Matches the signals by name with what the files declare. Paths in it start at `folder`.
FirstMap first_c_map(const Suite& suite, const std::vector<std::filesystem::path>& files,
                     const std::filesystem::path& folder);
FirstMap first_modbus_map(const Suite& suite);
FirstMap first_column_map(const Suite& suite);

} // namespace trapline
