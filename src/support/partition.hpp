#pragma once

#include <map>
#include <ranges>
#include <vector>

namespace trapline {

/// Splits the items into as many parts as possible, without parting two that stand in one of the `links`. The parts and
/// their items keep their order. Anything else in a link is ignored.
template <std::ranges::range Items, class Item = std::ranges::range_value_t<Items>>
std::vector<std::vector<Item>> linked_parts(const Items& items, const std::vector<std::vector<Item>>& links) {
  std::map<Item, Item> parents;
  for (const auto& item : items) parents.emplace(item, item);
  const auto root_of = [&](Item item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
  };
  for (const auto& link : links) {
    const Item* first = nullptr;
    for (const auto& item : link) {
      if (!parents.contains(item)) continue;
      if (first == nullptr) first = &item;
      const auto root = root_of(*first);
      parents[root_of(item)] = root;
    }
  }
  std::vector<std::vector<Item>> parts;
  std::map<Item, std::size_t> numbers;
  for (const auto& item : items) {
    const auto [entry, added] = numbers.try_emplace(root_of(item), parts.size());
    (added ? parts.emplace_back() : parts[entry->second]).push_back(item);
  }
  return parts;
}

} // namespace trapline
