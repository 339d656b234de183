#pragma once

#include "syntax/ast.hpp"

namespace trapline::syntax {

/// Reads a KISS2 state table. A row from `*` is repeated for each state, and a row to `*` leads to an added state of
/// that name, which has no way out. Throws InputError.
ast::CubeTable read_kiss2(const SourceFile& file);

} // namespace trapline::syntax
