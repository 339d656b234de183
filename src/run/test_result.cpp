#include "run/test_result.hpp"

namespace trapline {

std::string_view name_of(TestVerdict verdict) { return std::array{"pass", "fail", "error"}[index_of(verdict)]; }

std::vector<std::size_t> requirements_concerned(const Suite& suite, const Failure& failure) {
  std::vector<std::size_t> concerned;
  for (std::size_t i = 0; i < suite.requirements.size(); ++i) {
    const auto& names = suite.requirements[i].outputs;
    if (std::ranges::any_of(failure.wrong_outputs, [&](std::size_t output) {
          return std::ranges::count(names, suite.outputs[output].name) > 0;
        }))
      concerned.push_back(i);
  }
  return concerned;
}

} // namespace trapline
