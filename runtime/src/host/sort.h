#pragma once

#include <algorithm>
#include <functional>

#include <animkiln/detail/memory.h>

namespace animkiln::detail {

/// A heap sort, whose code is a fifth the size of `std::sort`'s. The runtime's lists are short.
template <class Range, class Less = std::less<>>
void sort(Range&& items, Less less = {}) {
  std::partial_sort(items.begin(), items.end(), items.end(), less);
}

/// In place of `std::stable_sort`, which takes its buffer from `operator new`.
template <class T, class Less>
void sort_stably(Vector<T>& items, Less less) {
  Vector<T*> order;
  order.reserve(items.size());
  for (T& item : items) order.push_back(&item);
  detail::sort(order, [&](const T* a, const T* b) { return a < b ? !less(*b, *a) : less(*a, *b); });
  Vector<T> sorted;
  sorted.reserve(items.size());
  for (T* item : order) sorted.push_back(std::move(*item));
  items = std::move(sorted);
}

}  // namespace animkiln::detail
