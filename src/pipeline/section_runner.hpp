#pragma once

#include "pipeline/section_check.hpp"

namespace trapline {

/// Given the index of a section. It is called from several threads.
using UserFactory = std::function<std::unique_ptr<SectionUser>(std::size_t)>;

/// Checks the sections on all cores, with shared compiles, and joins what they report.
CheckReport check_sections(const SearchContext& context, Model& model, std::span<const Section> sections,
                           const CheckOptions& options, const UserFactory& make_user = {});

} // namespace trapline
