#pragma once

#include <animkiln/entity.h>
#include <animkiln/pool.h>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace animkiln {

namespace detail {

/// Its address identifies a type. It is not const, so no linker folds two into one.
template <class T>
inline char type_tag = 0;

struct RegistryAccess;

}  // namespace detail

/// Entities and their components: any movable type with a default constructor. A stale entity is
/// ignored wherever it is passed. One thread at a time may change a registry.
class Registry {
 public:
  Registry();
  ~Registry();
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;

  /// An entity without components. It never equals one that was destroyed.
  Entity create();
  /// Removes the entity and its components at once.
  void destroy(Entity entity);
  /// False for a stale entity, and for the default one.
  bool alive(Entity entity) const {
    return entity.index < generations_.size() && generations_[entity.index] == entity.generation &&
           entity.generation % 2 == 1;
  }
  std::size_t entity_count() const { return generations_.size() - free_.size(); }

  /// Adds a component or replaces it.
  template <class T>
  T& add(Entity entity, T value = {}) {
    return alive(entity) ? pool<T>().set(entity, std::move(value)) : stand_in<T>();
  }

  /// Does nothing if the entity lacks the component.
  template <class T>
  void remove(Entity entity) {
    pool<T>().remove(entity);
  }

  /// Null if the entity lacks the component.
  template <class T>
  T* find(Entity entity) {
    return const_cast<T*>(std::as_const(*this).template find<T>(entity));
  }
  template <class T>
  const T* find(Entity entity) const {
    const auto* rows = static_cast<const Pool<T>*>(find_pool(&detail::type_tag<T>));
    return rows != nullptr ? rows->find(entity) : nullptr;
  }

  template <class T>
  bool has(Entity entity) const {
    return find<T>(entity) != nullptr;
  }

  /// If the entity lacks the component, gives a default one that belongs to no entity.
  template <class T>
  T& get(Entity entity) {
    T* component = find<T>(entity);
    return component != nullptr ? *component : stand_in<T>();
  }

  /// Calls `visit(entity, first, rest...)` for each entity that has all the components; name the
  /// rarest first. To destroy entities or add and remove these components meanwhile, `defer`.
  template <class First, class... Rest, class Visit>
  void each(Visit&& visit) {
    Pool<First>& first = pool<First>();
    const std::tuple<Pool<Rest>&...> others{pool<Rest>()...};
    for (std::size_t row = 0; row < first.size(); ++row) {
      const Entity entity = first.entities()[row];
      [&](Rest*... rest) {
        if ((... && (rest != nullptr))) visit(entity, first.components()[row], *rest...);
      }(std::get<Pool<Rest>&>(others).find(entity)...);
    }
  }

  /// The pool stays at one address for as long as the registry lives.
  template <class T>
  Pool<T>& pool() {
    if (detail::Rows* rows = find_pool(&detail::type_tag<T>)) return static_cast<Pool<T>&>(*rows);
    auto* made = new Pool<T>();
    add_pool({&detail::type_tag<T>, made,
              [](detail::Rows& rows, Entity e) { static_cast<Pool<T>&>(rows).remove(e); },
              [](detail::Rows* rows) { delete static_cast<Pool<T>*>(rows); }});
    return *made;
  }

  /// Queues a change for the next `flush`. `World::update` flushes first, and after each system.
  /// The queue is part of a world's snapshots.
  void defer(Entity entity, void (*command)(Registry&, Entity));
  void defer_destroy(Entity entity);
  template <class T>
  void defer_remove(Entity entity) {
    defer(entity, [](Registry& registry, Entity e) { registry.remove<T>(e); });
  }
  /// Runs the queued commands of the entities that still live, in order.
  void flush();

 protected:
  using DestroyHook = void (*)(Registry&, Entity);
  explicit Registry(DestroyHook before_destroy) : Registry() { before_destroy_ = before_destroy; }

 private:
  friend struct detail::RegistryAccess;

  struct PoolEntry {
    const void* type;
    detail::Rows* rows;
    void (*remove)(detail::Rows&, Entity);
    void (*destroy)(detail::Rows*);
  };
  struct Command {
    Entity entity;
    void (*run)(Registry&, Entity);
  };

  detail::Rows* find_pool(const void* type) const;
  void add_pool(const PoolEntry& entry);

  template <class T>
  T& stand_in() {
    std::vector<T>& spare = pool<T>().stand_in_;
    spare.clear();
    return spare.emplace_back();
  }

  std::vector<std::uint32_t> generations_;  ///< Odd while the entity lives.
  std::vector<std::uint32_t> free_;
  std::vector<PoolEntry> pools_;
  std::vector<PoolEntry> pools_by_type_;  ///< An open hash table.
  std::vector<Command> commands_;
  std::size_t next_command_ = 0;
  /// Each function that has been deferred: a snapshot can name no other.
  std::vector<void (*)(Registry&, Entity)> known_commands_;
  DestroyHook before_destroy_ = nullptr;
};

}  // namespace animkiln
