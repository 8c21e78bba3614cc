#pragma once

#include <animkiln/clip.h>
#include <animkiln/model.h>
#include <animkiln/name.h>
#include <animkiln/pose.h>
#include <animkiln/world.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

// A game's own pose passes: springs, foot locks, motion warping and the like.
namespace animkiln {

namespace detail {
class GamePasses;
class NodeRecords;
}  // namespace detail

/// When a pass runs, and what its `run` is given to edit.
enum class PassStage : std::uint8_t {
  root_motion,  ///< `RootMotion&`, before it moves the entity. Also in updates without a pose.
  local,        ///< `LocalPose`, once the graph has blended it.
  model,        ///< `std::span<Matrix>` in model space, after foot planting and IK.
};

/// The character that a pass runs on.
class ANIMKILN_API PassContext {
 public:
  Entity entity;
  const Model& model;
  const Transform& transform;  ///< The entity's own, relative to its parent.
  double dt;                   ///< Seconds since the pass last ran on it, not scaled by any speed.

  /// One of the character's parameters.
  float parameter(Name name) const;

 private:
  friend class detail::GamePasses;
  PassContext(Entity character, const Model& skeleton, const Transform& place, double seconds,
              const detail::NodeRecords& records)
      : entity(character), model(skeleton), transform(place), dt(seconds), records_(records) {}

  const detail::NodeRecords& records_;
};

namespace detail {

struct PassType {
  const TypeId* tag = nullptr;
  std::size_t size = 0;
  PassStage stage{};
  Result<> (*bind)(void* state, const Model& model) = nullptr;
  /// `subject` points to what the stage edits.
  void (*run)(void* state, const PassContext& context, void* subject) = nullptr;
};

template <PassStage Stage>
using PassSubject =
    std::conditional_t<Stage == PassStage::root_motion, RootMotion,
                       std::conditional_t<Stage == PassStage::local, LocalPose, std::span<Matrix>>>;

ANIMKILN_API Result<> register_pass(World& world, std::string_view name, const PassType& type);
ANIMKILN_API Result<> add_pass(World& world, Entity entity, const TypeId& type, const void* state);
ANIMKILN_API void* find_pass(const World& world, Entity entity, const TypeId& type);
ANIMKILN_API void remove_pass(World& world, Entity entity, const TypeId& type);

}  // namespace detail

/// Registers a kind of pass. `T` is its state for one character: plain data of any size, which
/// snapshots hold. It has these members:
///
///     static constexpr PassStage stage = PassStage::model;
///     Result<> bind(const Model& model);                             // optional: look joints up
///     void run(const PassContext& context, std::span<Matrix> pose);  // see `PassStage`
///
/// `bind` is called by `add_pass`, and again when a reload changes the skeleton; the pass is
/// skipped while it fails. `run` is called on the world's threads, several characters at once, and
/// must not call the world. The passes of a stage run in the order registered. Fails if the name is
/// empty, or the name or the type is registered already.
template <class T>
Result<> register_pass(World& world, std::string_view name) {
  static_assert(std::is_trivially_copyable_v<T>, "snapshots copy a pass's state as bytes");
  static_assert(alignof(T) <= 64);
  detail::PassType type{&detail::type_id<T>, sizeof(T), T::stage};
  if constexpr (requires { &T::bind; }) {
    type.bind = [](void* state, const Model& model) -> Result<> {
      return static_cast<T*>(state)->bind(model);
    };
  }
  type.run = [](void* state, const PassContext& context, void* subject) {
    static_cast<T*>(state)->run(context, *static_cast<detail::PassSubject<T::stage>*>(subject));
  };
  return detail::register_pass(world, name, type);
}

/// Gives a character a registered pass, or replaces its state. Fails, and changes nothing, if the
/// entity has no model or `bind` fails.
template <class T>
Result<> add_pass(World& world, Entity entity, const T& state = {}) {
  return detail::add_pass(world, entity, detail::type_id<T>, &state);
}

/// The character's state, or null. Valid until a `T` is added or removed, an entity is destroyed,
/// or a snapshot is restored.
template <class T>
T* find_pass(World& world, Entity entity) {
  return static_cast<T*>(detail::find_pass(world, entity, detail::type_id<T>));
}
template <class T>
const T* find_pass(const World& world, Entity entity) {
  return static_cast<const T*>(detail::find_pass(world, entity, detail::type_id<T>));
}

/// Does nothing if the character lacks the pass.
template <class T>
void remove_pass(World& world, Entity entity) {
  detail::remove_pass(world, entity, detail::type_id<T>);
}

}  // namespace animkiln
