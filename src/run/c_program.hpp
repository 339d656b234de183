#pragma once

#include "run/maps.hpp"
#include "support/files.hpp"

namespace trapline {

struct CSources {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> flags;
  std::string compiler; ///< Empty for the usual one.
  bool measures_coverage = false;
};

/// A user's C code, compiled with a harness.
class CProgram {
public:
  /// Throws ToolError with what the compiler said.
  CProgram(const Suite& suite, CMap bound_by, const CSources& sources, bool keep_work, const Control& control);

  const CMap map;
  const WorkDirectory folder;
  std::filesystem::path compiler;
  /// Names every source and header of the user's.
  SystemIdentity identity;

  std::filesystem::path executable() const { return folder.path() / "system"; }
};

} // namespace trapline
