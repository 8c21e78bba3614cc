#pragma once

#include <animkiln/property_clip.h>

#include <array>
#include <string>
#include <vector>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/systems/player_system.h"
#include "runtime/src/systems/property_mixer.h"
#include "runtime/src/systems/property_table.h"

namespace animkiln::detail {

/// Plays property clips, and holds the world's properties.
class PropertyClipSystem final : public PlayerSystem {
 public:
  explicit PropertyClipSystem(World& world) : PlayerSystem(world) {}

  const PropertyTable& properties() const { return properties_; }
  /// False if the name is taken.
  bool add_property(Name name, PropertyAccess access);
  /// Finds the properties of a clip's tracks, once. Fails if a track's type is not its property's.
  Result<AssetId> prepare(const PropertyClip& clip);

  void stop(Entity entity) override;
  void on_reload() override;
  void mark_assets(AssetMarker& marker) const override;
  void on_release(std::span<const AssetId> ids) override;
  void save(SnapshotWriter& out) const override;
  void restore(SnapshotReader& in) override;

 private:
  static constexpr std::size_t batch_size = 64;

  struct BoundTrack {
    CurveView curve;
    void (*set)(void*, Entity, const Value&) = nullptr;
    void* context = nullptr;
    std::uint32_t property = 0;
    ValueType type{};
  };
  struct BoundClip {
    std::vector<BoundTrack> tracks;  ///< Those whose property is there.
    std::size_t event_count = 0;
    bool used = false;
    const std::byte* bytes = nullptr;  ///< What it was made from, to tell if a reload changed it.
    std::string misfit;                ///< Why `play` refuses it, if it does.
  };

  /// A clip that is fading out. One without an asset stands for the values held.
  struct Layer {
    Playhead playhead;
    double weight = 1;  ///< Over the layers below it; frozen.
  };
  /// What a property was when the fade to `layer` began. The top layer is the player's own clip.
  struct Held {
    std::uint32_t layer = 0;
    std::uint32_t property = 0;
    Value value;
  };
  /// It stays with its entity once it has no layers, so that the next fade need not allocate.
  struct Fade {
    double elapsed = 0;
    double duration = 0;
    std::vector<Layer> layers;
    std::vector<Held> held;

    double weight() const { return layers.empty() ? 1 : elapsed / duration; }
    void clear() {
      layers.clear();
      held.clear();
    }
  };
  /// A clip's share of the mix at the end of a stretch, and how fast it rises.
  struct Share {
    double at_end = 1;
    double per_second = 0;
  };

  std::optional<Timeline> timeline_of(AssetId asset) const override;
  void hand_over(Entity entity, const Playhead& current, const Playhead& next,
                 double fade) override;
  void advance(Entity entity, Playhead& playhead, Stretch stretch) override;
  void advance_all(std::span<const Entity> entities, std::span<Playhead> playheads,
                   double dt) override;
  void show(Entity entity, const Playhead& playhead) override;
  float weight_of(Entity entity) const override;

  const BoundClip& bound(AssetId asset) const { return clips_[static_cast<std::size_t>(asset)]; }
  void bind(std::size_t index);
  Fade* fading(Entity entity);
  void hold_values(Entity entity, Fade& fade, const Playhead& next);
  void advance_alone(Entity entity, Playhead& playhead, Stretch stretch);
  void advance_fading(Entity entity, Playhead& playhead, Fade& fade, Stretch stretch);
  void report(Entity entity, const Playhead& playhead, const Sweep& sweep, Stretch stretch,
              Share share);
  void show_each(AssetId clip, const Entity* entities, std::span<const double> times);
  void show_alone(Entity entity, const Playhead& playhead);
  void show_mix(Entity entity, const Playhead& playhead, const Fade& fade);

  PropertyTable properties_;
  PropertyMixer mixer_;
  std::array<Value, batch_size> sampled_;
  std::vector<BoundClip> clips_{1};  ///< By `AssetId`.
  Pool<Fade> fades_;
  std::vector<Entity> restored_;
};

}  // namespace animkiln::detail
