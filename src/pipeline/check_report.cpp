#include "pipeline/check_report.hpp"

namespace trapline {

std::string_view name_of(Verdict verdict) {
  return std::array{"holds", "violated", "vacuous", "unknown"}[index_of(verdict)];
}

bool CheckReport::has(Verdict verdict) const {
  return std::ranges::count(requirements, verdict, &RequirementResult::verdict) > 0;
}

bool CheckReport::has_unknowns() const {
  return has(Verdict::Unknown) || !is_error_free || undecided_logic > 0 ||
         risky_stay.bound == RiskyStay::Bound::Unknown;
}

} // namespace trapline
