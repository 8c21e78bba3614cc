#pragma once

#include <animkiln/clip.h>
#include <animkiln/graph.h>

#include <cstdint>
#include <span>

#include "runtime/src/graph/node_records.h"
#include "runtime/src/graph/root_motion.h"
#include "runtime/src/host/containers.h"
#include "runtime/src/math/clock.h"

// What records refer to: assets with their names resolved. An entry keeps its index until its
// bundle is released, and its `view` is null while a reload has taken it away.
namespace animkiln::detail {

struct Marker {
  double time = 0;
  Name name;
};

struct Window {
  Name name;
  double start = 0;
  double end = 0;
};

struct BoundClip {
  const Clip* view = nullptr;
  Timeline timeline;
  bool additive = false;
  bool plain = false;  ///< It is not additive, and has no windows.
  RootTrack root;
  Vector<Marker> events;
  Vector<Window> windows;
  Vector<Marker> sync_markers;
};

/// What a node is made from: its kind, and its entry of the library.
struct NodeSource {
  RecordKind kind = RecordKind::empty;
  std::uint32_t index = 0;
  bool operator==(const NodeSource&) const = default;
};

/// Binds what an asset names, for the same model.
class AssetResolver {
 public:
  /// A clip or, unless the asset's own node samples clips, any asset whose node does. `owner` is
  /// the model whose clips the asset means, and may be empty.
  virtual Result<NodeSource> find(std::string_view name, std::string_view owner) = 0;
  virtual const Model& model() const = 0;
  /// Valid until the next `find`.
  virtual const BoundClip& clip(std::uint32_t index) const = 0;

 protected:
  ~AssetResolver() = default;
};

/// A blend, a controller or the like, made ready for one model.
class BoundAsset {
 public:
  virtual ~BoundAsset() = default;

  /// Called when the asset is first played and after each reload, each time after `unbind`.
  virtual Result<> bind(const Asset& asset, AssetResolver& resolver) = 0;
  /// Drops all that came from the asset, which may have gone.
  virtual void unbind() = 0;

  /// The binder keeps these two.
  const Asset* view = nullptr;
  bool has_root_motion = false;  ///< Of anything that it names.
  bool is_inertial = false;      ///< It may start inertial transitions. `bind` sets it.
  bool is_steered = false;       ///< It is a matcher, or may play one.
};

struct BoundMask {
  std::string_view name;
  std::span<const float> weights;  ///< See `PoseAccess::mask_weights`.
  float root_share = 1;  ///< How far a layer with this mask replaces the root motion below it.
  bool lost = false;
};

struct CustomType {
  NodeType hooks;
  String name;
};

struct Library {
  Vector<BoundClip> clips;
  Vector<Owned<BoundAsset>> assets;  ///< Null where an entry is free.
  Vector<BoundMask> masks{1};        ///< The first covers everything.
  Vector<Owned<CustomType>> types;
  bool has_sounds = false;

  template <class Bound>
  const Bound& get(std::uint32_t asset) const {
    return static_cast<const Bound&>(*assets[asset]);
  }

  Timeline timeline(const NodeRecord& clip) const {
    Timeline timeline = clips[clip.asset].timeline;
    if (clip.detail != 0) timeline.loop = static_cast<LoopMode>(clip.detail - 1);
    return timeline;
  }

  bool has_root_motion(NodeSource source) const {
    if (source.kind == RecordKind::clip) return !clips[source.index].root.empty();
    return ops_of(source.kind).make_bound != nullptr && assets[source.index]->has_root_motion;
  }
  bool is_inertial(NodeSource source) const {
    return ops_of(source.kind).make_bound != nullptr && assets[source.index]->is_inertial;
  }
  bool is_steered(NodeSource source) const {
    return ops_of(source.kind).make_bound != nullptr && assets[source.index]->is_steered;
  }
};

/// What a clip's record keeps in `detail`: 0, or 1 + a loop mode that overrides the clip's own.
inline std::uint16_t stored_loop(const PlayOptions& options) {
  return options.loop ? static_cast<std::uint16_t>(static_cast<int>(*options.loop) + 1) : 0;
}

}  // namespace animkiln::detail
