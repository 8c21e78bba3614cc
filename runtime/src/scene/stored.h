#pragma once

#include <animkiln/sequence.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/src/bundle/flat.h"
#include "schemas/sequence_generated.h"

// What scenes and sequences store alike. Reading checks nothing.
namespace animkiln::detail {

using FlatBuilder = flatbuffers::FlatBufferBuilder;

template <class To, class From>
flatbuffers::Optional<To> store_optional(const std::optional<From>& value) {
  if (!value) return flatbuffers::nullopt;
  return static_cast<To>(*value);
}

template <class To, class From>
std::optional<To> load_optional(const flatbuffers::Optional<From>& value) {
  if (!value.has_value()) return std::nullopt;
  return static_cast<To>(*value);
}

/// An empty string is left out.
inline flatbuffers::Offset<flatbuffers::String> write_string(FlatBuilder& builder,
                                                             std::string_view string) {
  if (string.empty()) return 0;
  return builder.CreateSharedString(string.data(), string.size());
}

/// Writes a table for each item with `write(builder, item)`. An empty list is left out.
template <class Item, class Write>
auto write_tables(FlatBuilder& builder, const std::vector<Item>& items, Write write) {
  std::vector<decltype(write(builder, items[0]))> tables;
  tables.reserve(items.size());
  for (const Item& item : items) tables.push_back(write(builder, item));
  return tables.empty() ? 0 : builder.CreateVector(tables);
}

template <class Table, class Read>
auto read_tables(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables, Read read) {
  std::vector<decltype(read(*tables->Get(0)))> items;
  items.reserve(count(tables));
  for (flatbuffers::uoffset_t i = 0; i < count(tables); ++i) items.push_back(read(*tables->Get(i)));
  return items;
}

/// Strings and tables can be shared, so a small asset could take gigabytes to copy out. This counts
/// what a copy would take, against a multiple of the asset's size.
class CopyBudget {
 public:
  explicit CopyBudget(const Asset& asset) : left_(64 * std::uint64_t{asset.bytes().size()}) {}

  /// For one table, and its strings.
  void spend(std::initializer_list<const flatbuffers::String*> strings) {
    std::uint64_t cost = 64;
    for (const flatbuffers::String* each : strings) cost += to_view(each).size();
    left_ -= std::min(cost, left_);
  }
  void spend_on(const schema::Follow* follow) {
    if (follow != nullptr) spend({follow->spline(), follow->source(), follow->target()});
  }
  Result<> check() const {
    return left_ > 0 ? Result<>() : Error{"repeats names that are too long, or is damaged"};
  }

 private:
  std::uint64_t left_;
};

flatbuffers::Offset<schema::Follow> write_follow(FlatBuilder& builder, const FollowDesc& desc);
FollowDesc read_follow(const schema::Follow& follow);

flatbuffers::Offset<schema::PlayOptions> write_play(FlatBuilder& builder,
                                                    const PlayOptions& options);
/// Null gives the defaults.
PlayOptions read_play(const schema::PlayOptions* options);

/// Without the steps inside it.
Step read_bare_step(const schema::Step& stored);

}  // namespace animkiln::detail
