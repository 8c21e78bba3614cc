#pragma once

#include <animkiln/detail/type_id.h>
#include <animkiln/entity.h>
#include <animkiln/pool.h>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace animkiln {

class Registry;

namespace detail {

/// For the game's `MisuseCallback`.
ANIMKILN_API void report_stale_entity(Entity entity, std::string_view call);
ANIMKILN_API void report_missing_component(const Registry& registry, Entity entity,
                                           const TypeId& type);

struct RegistryAccess;

}  // namespace detail

/// Entities and their components: any movable type with a default constructor. A stale entity is
/// ignored wherever it is passed. One thread at a time may change a registry.
class ANIMKILN_API Registry {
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
    if (alive(entity)) return pool<T>().set(entity, std::move(value));
    detail::report_stale_entity(entity, "add");
    return stand_in<T>();
  }

  /// Does nothing if the entity lacks the component.
  template <class T>
  void remove(Entity entity) {
    if (!alive(entity)) detail::report_stale_entity(entity, "remove");
    pool<T>().remove(entity);
  }

  /// Null if the entity lacks the component.
  template <class T>
  T* find(Entity entity) {
    return const_cast<T*>(std::as_const(*this).template find<T>(entity));
  }
  template <class T>
  const T* find(Entity entity) const {
    const auto* rows = static_cast<const Pool<T>*>(find_pool(detail::type_id<T>));
    return rows != nullptr ? rows->find(entity) : nullptr;
  }

  template <class T>
  bool has(Entity entity) const {
    return find<T>(entity) != nullptr;
  }

  /// If the entity lacks the component, gives a default one that belongs to no entity.
  template <class T>
  T& get(Entity entity) {
    if (T* component = find<T>(entity)) return *component;
    detail::report_missing_component(*this, entity, detail::type_id<T>);
    return stand_in<T>();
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
    if (detail::Rows* rows = find_pool(detail::type_id<T>)) return static_cast<Pool<T>&>(*rows);
    Pool<T>* made = detail::make_owned<Pool<T>>().release();
    add_pool({&detail::type_id<T>, made,
              [](detail::Rows& rows, Entity e) { static_cast<Pool<T>&>(rows).remove(e); },
              [](detail::Rows* rows) {
                detail::HookDeleter{sizeof(Pool<T>), alignof(Pool<T>)}(static_cast<Pool<T>*>(rows));
              }});
    return *made;
  }

  /// Queues a change for the next `flush`. `World::update` flushes first, and after each phase.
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
    const detail::TypeId* type;
    detail::Rows* rows;
    void (*remove)(detail::Rows&, Entity);
    void (*destroy)(detail::Rows*);
  };
  struct Command {
    Entity entity;
    void (*run)(Registry&, Entity);
  };

  detail::Rows* find_pool(const detail::TypeId& type) const;
  void add_pool(const PoolEntry& entry);

  template <class T>
  T& stand_in() {
    detail::Vector<T>& spare = pool<T>().stand_in_;
    spare.clear();
    return spare.emplace_back();
  }

  detail::Vector<std::uint32_t> generations_;  ///< Odd while the entity lives.
  detail::Vector<std::uint32_t> free_;
  detail::Vector<PoolEntry> pools_;
  detail::Vector<PoolEntry> pools_by_type_;  ///< An open hash table.
  detail::Vector<Command> commands_;
  std::size_t next_command_ = 0;
  /// Each function that has been deferred: a snapshot can name no other.
  detail::Vector<void (*)(Registry&, Entity)> known_commands_;
  DestroyHook before_destroy_ = nullptr;
};

}  // namespace animkiln
