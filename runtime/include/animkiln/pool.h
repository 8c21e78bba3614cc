#pragma once

#include <animkiln/detail/memory.h>
#include <animkiln/entity.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace animkiln {

namespace detail {

/// Which entities have a component, and in which row. It has no virtual functions, so that games
/// built with and without RTTI can both use the library.
class ANIMKILN_API Rows {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  std::span<const Entity> entities() const { return entities_; }
  std::size_t size() const { return entities_.size(); }

  std::uint32_t row_of(Entity entity) const {
    const std::uint32_t row = entity.index < rows_.size() ? rows_[entity.index] : none;
    return row != none && entities_[row] == entity ? row : none;
  }

 protected:
  void append_row(Entity entity);
  /// Moves the last row into the gap.
  void remove_row(std::uint32_t row);
  void assign_rows(std::span<const Entity> entities);

 private:
  Vector<std::uint32_t> rows_;
  Vector<Entity> entities_;
};

struct PoolAccess;

}  // namespace detail

/// Every component of one type, densely, in step with `entities()`. Adding or removing one may
/// move the others.
template <class T>
class Pool : private detail::Rows {
 public:
  /// The entities that have the component, in no order, and how many they are.
  using Rows::entities;
  using Rows::size;

  std::span<T> components() { return components_; }
  std::span<const T> components() const { return components_; }

  /// Null if the entity lacks the component.
  T* find(Entity entity) {
    const std::uint32_t row = row_of(entity);
    return row == none ? nullptr : &components_[row];
  }
  const T* find(Entity entity) const { return const_cast<Pool*>(this)->find(entity); }

 private:
  friend class Registry;
  friend struct detail::PoolAccess;

  T& set(Entity entity, T value) {
    if (T* existing = find(entity)) return *existing = std::move(value);
    append_row(entity);
    return components_.emplace_back(std::move(value));
  }

  void remove(Entity entity) {
    const std::uint32_t row = row_of(entity);
    if (row == none) return;
    if (row + 1 != components_.size()) components_[row] = std::move(components_.back());
    components_.pop_back();
    remove_row(row);
  }

  detail::Vector<T> components_;
  detail::Vector<T> stand_in_;
};

}  // namespace animkiln
