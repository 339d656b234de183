#include "search/promela_numbers.hpp"

#include "support/hash.hpp"
#include "support/templates.hpp"

#include <fmt/format.h>

#include <vector>

namespace trapline {

PromelaNumbers::PromelaNumbers(std::span<const Value> numbers)
    : name("tl_" + sha256({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()}).substr(0, 16)) {
  constexpr std::size_t page_size = 4096;
  std::string pages;
  std::vector<std::string> page_names;
  for (auto rest = numbers; !rest.empty();) {
    const auto page = rest.first(std::min(page_size, rest.size()));
    page_names.push_back(fmt::format("{}_page{}", name, page_names.size()));
    pages += fmt::format("c_decl {{ static const int {}[] = {{ {} }}; }}\n", page_names.back(), fmt::join(page, ","));
    rest = rest.subspan(page.size());
  }
  declarations = fmt::format(fmt::runtime(template_text("promela/numbers.pml")), fmt::arg("table", name),
                             fmt::arg("pages", pages), fmt::arg("page_size", page_size),
                             fmt::arg("page_names", fmt::format("{}", fmt::join(page_names, ", "))));
}

} // namespace trapline
