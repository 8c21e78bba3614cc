#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace animkiln::detail {

/// Stable, and safe with a time that is NaN, which goes last for a later check to find.
template <class T>
std::vector<const T*> sorted_by_time(const std::vector<T>& items) {
  std::vector<const T*> sorted;
  sorted.reserve(items.size());
  for (const T& item : items) sorted.push_back(&item);
  std::stable_sort(sorted.begin(), sorted.end(), [](const T* a, const T* b) {
    return a->time < b->time || (!std::isnan(a->time) && std::isnan(b->time));
  });
  return sorted;
}

}  // namespace animkiln::detail
