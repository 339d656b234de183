#pragma once

#include "search/encoding.hpp"

namespace trapline {

/// What templates/promela/guide.c must know of a model: its timers and wide numbers with their limits, and the inputs
/// that are worth trying.
std::vector<Word> guide_tables(const Encoding& encoding);

} // namespace trapline
