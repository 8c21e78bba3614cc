#pragma once

#include "runtime/src/bundle/flat.h"

namespace animkiln::detail {

/// Any number of tables can point at one long array or string, so a small asset could take hours to
/// check or gigabytes to copy. Our writers share nothing, so what an asset claims must fit in it.
class SizeBudget {
 public:
  template <class... Stored>
  void add(const flatbuffers::Vector<Stored>*... vectors) {
    ((bytes_ += count(vectors) * sizeof(std::remove_pointer_t<Stored>)), ...);
  }

  /// Calls `visit` with each table or string of a list, which may be absent.
  template <class Item, class Visit>
  void add_each(const flatbuffers::Vector<Item>* items, Visit visit) {
    add(items);
    for (flatbuffers::uoffset_t i = 0; i < count(items); ++i) visit(*items->Get(i));
  }

  template <class Item>
  void add_names(const flatbuffers::Vector<Item>* items) {
    add_each(items, [&](const auto& item) { add(item.name()); });
  }

  Result<> check(const Asset& asset) const {
    if (bytes_ <= asset.bytes().size()) return {};
    return asset.error("claims more than it holds");
  }

 private:
  std::uint64_t bytes_ = 0;
};

}  // namespace animkiln::detail
