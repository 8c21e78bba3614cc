#pragma once

#include <animkiln/detail/memory.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>

// With `Vector`, `Owned` and `make_counted`, all that the runtime may use to hold heap memory.
namespace animkiln::detail {

using String = std::basic_string<char, std::char_traits<char>, HookAllocator<char>>;

template <class Key, class Value>
using Map = std::map<Key, Value, std::less<Key>, HookAllocator<std::pair<const Key, Value>>>;

template <class Key, class Value>
using HashMap = std::unordered_map<Key, Value, std::hash<Key>, std::equal_to<>,
                                   HookAllocator<std::pair<const Key, Value>>>;

/// In place of `std::stable_sort`, which takes its buffer from `operator new`.
template <class T, class Less>
void sort_stably(Vector<T>& items, Less less) {
  Vector<T*> order;
  order.reserve(items.size());
  for (T& item : items) order.push_back(&item);
  std::sort(order.begin(), order.end(),
            [&](const T* a, const T* b) { return a < b ? !less(*b, *a) : less(*a, *b); });
  Vector<T> sorted;
  sorted.reserve(items.size());
  for (T* item : order) sorted.push_back(std::move(*item));
  items = std::move(sorted);
}

}  // namespace animkiln::detail
