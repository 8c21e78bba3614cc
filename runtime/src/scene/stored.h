#pragma once

#include <animkiln/sequence.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/curve/stored.h"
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

/// Appends an item to the list for each table, and fills it in with `read(table, item)`.
template <class Table, class List, class Read>
void read_tables(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables, List& list,
                 Read read) {
  list.reserve(count(tables));
  for (flatbuffers::uoffset_t i = 0; i < count(tables); ++i)
    read(*tables->Get(i), list.emplace_back());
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
FollowOptions read_follow_options(const schema::Follow& follow);

/// Into a `FollowDesc` or a `FollowView`.
template <class Follow>
void read_follow(const schema::Follow& stored, Follow& follow) {
  follow.spline = to_view(stored.spline());
  follow.options = read_follow_options(stored);
  follow.source = to_view(stored.source());
  follow.target = to_view(stored.target());
}

flatbuffers::Offset<schema::PlayOptions> write_play(FlatBuilder& builder,
                                                    const PlayOptions& options);
inline bool needs_format_2(const PlayOptions& options) {
  return options.inertial || options.sync || options.mute_outgoing;
}
/// Null gives the defaults.
PlayOptions read_play(const schema::PlayOptions* options);

/// A `Step` or a `StepView`, without the steps inside it.
template <class Bare>
Bare read_bare_step(const schema::Step& stored) {
  Bare step{.type = static_cast<StepType>(stored.type()),
            .duration = load_optional<double>(stored.duration()),
            .value = load_optional<float>(stored.value()),
            .count = load_optional<std::uint32_t>(stored.count()),
            .play = read_play(stored.play())};
  step.name = to_view(stored.name());
  if (stored.follow() != nullptr) read_follow(*stored.follow(), step.follow);
  if (stored.tween() != nullptr) step.tween = read_tween(*stored.tween());
  return step;
}

}  // namespace animkiln::detail
