#pragma once

#include <animkiln/asset.h>
#include <animkiln/detail/node_state.h>
#include <animkiln/entity.h>
#include <animkiln/name.h>
#include <animkiln/playback.h>
#include <animkiln/pose.h>
#include <animkiln/world.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

// The graph behind an `Animator`, for games that want more than `play`.
namespace animkiln {

namespace detail {
class CharacterSystem;
class NodeRecords;
struct SteeringAccess;
}  // namespace detail

/// How deep a game may nest nodes, and how many bytes of state its own node may have.
inline constexpr std::size_t max_graph_depth = 32;
inline constexpr std::size_t max_node_state = 16384;

/// A handle that goes stale when its node is removed. The default one is no node.
struct Node {
  Entity entity{};
  std::uint32_t index = 0;
  std::uint32_t serial = 0;

  explicit operator bool() const { return serial != 0; }
  bool operator==(const Node&) const = default;
};

/// `empty` shows the rest pose, or in a layer whatever is below.
enum class NodeKind : std::uint8_t {
  empty,
  clip,
  mixer,
  crossfade,
  blend,
  layer,
  controller,
  custom,
  matcher,
};

/// The word for a kind, such as "mixer".
ANIMKILN_API std::string_view kind_name(NodeKind kind);

/// A row of a graph's listing. Its strings last until the next reload.
struct NodeInfo {
  Node node{};  ///< No node for the clips of a blend, which are listed below it.
  NodeKind kind = NodeKind::empty;
  std::optional<std::size_t> parent{};  ///< A row that comes earlier.
  std::string_view name{};              ///< Of its asset, its custom type or its layer's mask.
  std::string_view state{};             ///< A controller's current state.
  float weight = 1;                     ///< Its share of its parent.
  float total_weight = 1;               ///< The product of the weights from the root down to it.
  float speed = 1;
  double time = 0;      ///< Seconds into its clip, cycle or fade.
  double duration = 0;  ///< Of the same.
};

/// What a game's node is given before time passes.
class ANIMKILN_API Steering {
 public:
  double dt = 0;  ///< In seconds, not scaled by any speed.
  /// One for each input, in the order connected. A value below 0 or not finite is ignored.
  std::span<float> weights;

  /// One of the character's parameters.
  float parameter(Name name) const;

 private:
  friend struct detail::SteeringAccess;
  explicit Steering(const detail::NodeRecords& records) : records_(&records) {}

  const detail::NodeRecords* records_;
};

namespace detail {

struct NodeType {
  const TypeId* tag = nullptr;
  std::size_t size = 0;
  void (*steer)(void* state, Steering& steering) = nullptr;
  void (*pose)(void* state, const Model& model, LocalPose pose) = nullptr;
  bool holds_views = false;
};

ANIMKILN_API void register_node(World& world, std::string_view name, const NodeType& type);

}  // namespace detail

/// Registers a game's own kind of node. It mixes its inputs as a mixer does, and `T` is its state,
/// with either or both of these hooks:
///
///     void steer(Steering& steering);                 // before time passes, to set weights
///     void pose(const Model& model, LocalPose pose);  // to read and write the mixed pose
///
/// Hooks run on the world's threads, several characters at once, and must not call the world.
/// The state is plain data and views, such as a `Clip`. Keep the `Bundle` of such a view.
template <class T>
void register_node(World& world, std::string_view name) {
  static_assert(detail::NodeState<T>, "snapshots copy a node's state as bytes");
  static_assert(sizeof(T) <= max_node_state && alignof(T) <= 64);
  detail::NodeType type{&detail::type_id<T>, sizeof(T)};
  type.holds_views = !std::is_trivially_copyable_v<T>;
  if constexpr (requires { &T::steer; }) {
    type.steer = [](void* state, Steering& steering) {
      detail::use_node_state<T>(state, [&](T& node) { node.steer(steering); });
    };
  }
  if constexpr (requires { &T::pose; }) {
    type.pose = [](void* state, const Model& model, LocalPose pose) {
      detail::use_node_state<T>(state, [&](T& node) { node.pose(model, pose); });
    };
  }
  detail::register_node(world, name, type);
}

/// One character's nodes, which may be changed between any two updates. A new node stands still
/// until it is played or connected to one that is. A node feeds at most one other, and goes with
/// its inputs when it is removed, replaced or faded out. Calls with a stale handle or a number that
/// is not finite fail or do nothing.
class ANIMKILN_API Graph {
 public:
  Graph() = default;

  /// A node for a clip, a blend or a controller. `fade` and `delay` are not used.
  Result<Node> add(const Asset& asset, const PlayOptions& options = {});
  /// Mixes its inputs, each on its own clock, by their weights over the sum of the weights.
  Node add_mixer();
  /// Lays `overlay` over `base`, by the overlay's weight times a mask of the model. Additive clips
  /// add, and others override. The layer takes the place of `base`, if that has one.
  Result<Node> add_layer(Node base, Node overlay, Name mask = {});
  /// A node of a type that has been through `register_node`.
  template <class T>
  Result<Node> add_custom(const T& state) {
    return add_custom(&detail::type_id<T>, &state);
  }

  /// Makes a free node the last input of a mixer or a custom node. Refuses a cycle.
  Result<> connect(Node parent, Node input, float weight = 1);
  /// Frees a node from whatever it feeds, and keeps it.
  void disconnect(Node node);
  /// Removes a node and all that feeds it.
  void remove(Node node);
  /// Fades from a node that plays or feeds another to a free one, which takes its place.
  Result<> crossfade(Node from, Node to, double seconds);
  /// A kept node is only disconnected when it is replaced or faded out, so it can be played again.
  void keep(Node node, bool kept = true);
  /// False for a stale handle, and for a node of another character.
  bool contains(Node node) const;

  /// Of an input of a mixer or a custom node, 0 or more; of a layer's overlay, up to 1.
  void set_weight(Node node, float weight);
  float weight(Node node) const;
  /// Scales time for the node and all that feeds it.
  void set_speed(Node node, float speed);
  float speed(Node node) const;

  /// Times are in seconds, and phases in cycles. A node without a clock of its own reads that of
  /// its current or heaviest input, and a mixer sets all of its inputs. Setting fires no event.
  void seek(Node node, double time);
  double time(Node node) const;
  void set_phase(Node node, double phase);
  double phase(Node node) const;

  /// A controller's current state; in a fade, the new one. Empty for other nodes.
  std::string_view state(Node node) const;
  /// Takes a controller to a state, as a transition would. `speed`, `loop` and `delay` are not
  /// used.
  Result<> set_state(Node node, Name state, const PlayOptions& options = {});

  /// A copy of a custom node's state, if it is a `T`.
  template <class T>
  std::optional<T> custom(Node node) const {
    alignas(T) std::byte state[sizeof(T)];
    if (!read_custom(node, &detail::type_id<T>, state)) return std::nullopt;
    return *std::launder(reinterpret_cast<const T*>(state));
  }
  template <class T>
  void set_custom(Node node, const T& state) {
    write_custom(node, &detail::type_id<T>, &state);
  }

  /// What plays, depth first from the root.
  std::vector<NodeInfo> nodes() const;

 private:
  friend class Animator;
  Graph(detail::CharacterSystem* system, Entity entity) : system_(system), entity_(entity) {}

  Result<Node> add_custom(const detail::TypeId* tag, const void* state);
  bool read_custom(Node node, const detail::TypeId* tag, void* state) const;
  void write_custom(Node node, const detail::TypeId* tag, const void* state);

  detail::CharacterSystem* system_ = nullptr;
  Entity entity_;
};

}  // namespace animkiln
