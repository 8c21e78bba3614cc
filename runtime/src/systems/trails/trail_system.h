#pragma once

#include <animkiln/trails.h>

#include <array>
#include <optional>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/ecs/system.h"
#include "runtime/src/particles/ribbon.h"
#include "runtime/src/systems/particles/event_index.h"
#include "runtime/src/systems/particles/window_index.h"

namespace animkiln::detail {

/// Plain data, for snapshots.
struct TrailState {
  Entity entity;
  std::array<Name, 2> joints;
  std::array<Vec3, 2> offsets;
  /// What each anchor's linkage was made of: a change of parent breaks the ribbon.
  std::array<std::uint64_t, 2> shapes{};
  double clock = 0;
  AssetId asset = AssetId::none;
  std::uint32_t anchors = 1;
  bool switched_on = false;  ///< By its events. It is `drawing` if its window is open too.
  bool in_window = false;
  std::uint16_t reserved = 0;
  bool attached = true;  ///< It is its entity's trail, and has not been stopped.
  bool drawing = false;
  bool teleported = false;
  bool cosmetic = false;
};

struct WorldTrail {
  TrailState state;
  std::array<Linkage, 2> linkages;  ///< At the end of the last update.
  std::array<Linkage, 2> latest;    ///< Scratch, during an update.
  Vector<RibbonPoint> points;       ///< Oldest first.
};

/// Where an entity's trail is in the list, if the one there is still attached to it.
struct TrailIndex {
  std::size_t index = 0;
};

class TrailSystem final : public System {
 public:
  static constexpr SystemId id = SystemId::trails;

  explicit TrailSystem(World& world);

  void exchange(Archive& archive);
  void update(double dt);
  void on_destroy(Entity entity) override;
  void on_teleport(Entity entity, double age, bool moved) override;
  void on_reload() override;
  void rebind() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

  Result<> start(Entity entity, const Trail& asset, const TrailOptions& options);
  void clear() { count_ = 0; }
  /// The entity's trail, or null.
  WorldTrail* find(Entity entity);
  std::span<const WorldTrail> trails() const { return std::span(trails_).first(count_); }
  const RibbonStyle& style(const WorldTrail& trail) const {
    return styles_[static_cast<std::size_t>(trail.state.asset)].style;
  }

  Vector<TrailStrip> strips;  ///< What `fill_trails` last gave.

 private:
  struct Style {
    std::optional<Asset> source;
    RibbonStyle style;
  };
  struct Switch {
    double time;
    bool on;
    bool is_window = false;
  };

  bool load_style(AssetId id);
  WorldTrail& acquire();
  template <class Predicate>
  void remove_if(Predicate predicate);
  bool read_linkages(WorldTrail& trail) const;
  void find_switches(const WorldTrail& trail, double dt);
  void find_window_switches(const WorldTrail& trail, double dt);
  void draw(WorldTrail& trail, double dt);

  World& world_;
  Pool<TrailIndex>& indices_;
  /// The first `count_` are in use, oldest first, and the rest keep their memory for the next.
  Vector<WorldTrail> trails_;
  std::size_t count_ = 0;
  Vector<Style> styles_;  ///< By asset id.
  EventIndex events_;
  WindowIndex windows_;
  Vector<Switch> switches_;
};

}  // namespace animkiln::detail
