#pragma once

#include <animkiln/registry.h>

#include <cstddef>
#include <cstring>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

namespace animkiln::detail {

/// The private parts of a pool that a snapshot needs, and a system that keeps a pool of its own.
struct PoolAccess {
  template <class T>
  static std::uint32_t row_of(const Pool<T>& pool, Entity entity) {
    return pool.row_of(entity);
  }
  template <class T>
  static Vector<T>& assign(Pool<T>& pool, std::span<const Entity> entities) {
    pool.assign_rows(entities);
    return pool.components_;
  }
  template <class T>
  static T& set(Pool<T>& pool, Entity entity, T value) {
    return pool.set(entity, std::move(value));
  }
  template <class T>
  static void remove(Pool<T>& pool, Entity entity) {
    pool.remove(entity);
  }
};

/// A component that holds `Vector`s names what a snapshot needs of it:
///
///     auto saved_fields() { return std::tie(goals, weight); }
template <class T>
concept HasSavedFields = requires(T value) { value.saved_fields(); };

/// Values are copied as bytes, so give them no padding: equal states should save equal bytes.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(std::vector<std::byte>& bytes) : bytes_(bytes) {}

  template <class T>
  void write(const T& value) {
    append(std::span(&value, 1));
  }
  template <class T>
  void write(std::span<const T> values) {
    write(values.size());
    append(values);
  }
  template <class T>
  void write(const Vector<T>& values) {
    write(std::span<const T>(values));
  }
  template <class T>
  void write(const Pool<T>& pool) {
    write(pool.entities());
    if constexpr (HasSavedFields<T>) {
      for (const T& component : pool.components()) {
        std::apply([&](const auto&... fields) { (write(fields), ...); },
                   const_cast<T&>(component).saved_fields());
      }
    } else {
      write(pool.components());
    }
  }
  /// Without their count.
  void append_bytes(std::span<const std::byte> bytes);

 private:
  template <class T>
  void append(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    append_bytes(std::as_bytes(values));
  }

  std::vector<std::byte>& bytes_;
};

/// Reads back in the order written, and past the end reads zeros. The world has checked the
/// snapshot's hash by then.
class SnapshotReader {
 public:
  explicit SnapshotReader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  template <class T>
  void read(T& value) {
    take(std::span(&value, 1));
  }
  template <class T>
  void read(Vector<T>& values) {
    std::size_t count = 0;
    read(count);
    values.resize(count);
    take(std::span(values));
  }
  template <class T>
  void read(Pool<T>& pool) {
    read(entities_);
    Vector<T>& components = PoolAccess::assign(pool, entities_);
    if constexpr (HasSavedFields<T>) {
      components.resize(entities_.size());
      for (T& component : components)
        std::apply([&](auto&... fields) { (read(fields), ...); }, component.saved_fields());
    } else {
      read(components);
    }
  }

  /// What has yet to be read.
  std::span<const std::byte> rest() const { return bytes_; }
  void skip(std::size_t bytes) { bytes_ = bytes_.subspan(bytes); }
  /// Starts over on other bytes, and keeps its memory.
  void reset(std::span<const std::byte> bytes) { bytes_ = bytes; }

 private:
  template <class T>
  void take(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (values.empty()) return;
    if (values.size_bytes() > bytes_.size()) {
      std::memset(static_cast<void*>(values.data()), 0, values.size_bytes());
      return;
    }
    std::memcpy(values.data(), bytes_.data(), values.size_bytes());
    bytes_ = bytes_.subspan(values.size_bytes());
  }

  std::span<const std::byte> bytes_;
  Vector<Entity> entities_;
};

struct RegistryAccess {
  /// The living entity that has this index.
  static Entity entity_at(const Registry& registry, std::uint32_t index) {
    return {index, registry.generations_[index]};
  }
  static std::span<const std::uint32_t> generations(const Registry& registry) {
    return registry.generations_;
  }
  static std::span<const std::uint32_t> free_list(const Registry& registry) {
    return registry.free_;
  }
  /// For a registry without entities.
  static void assign(Registry& registry, std::span<const std::uint32_t> generations,
                     std::span<const std::uint32_t> free);
  /// The entities of the deferred commands. False if any of those is no `defer_destroy`.
  static bool list_doomed(const Registry& registry, Vector<Entity>& doomed);

  static void save(const Registry& registry, SnapshotWriter& out);
  /// Reads ahead: whether the registry knows the function of each deferred command.
  static bool can_restore(const Registry& registry, const SnapshotReader& in);
  /// Also removes the components of the entities that are no longer there.
  static void restore(Registry& registry, SnapshotReader& in);
};

}  // namespace animkiln::detail
