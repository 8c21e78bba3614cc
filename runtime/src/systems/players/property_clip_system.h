#pragma once

#include <animkiln/property_clip.h>

#include <array>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/systems/players/player_system.h"
#include "runtime/src/systems/players/property_mixer.h"
#include "runtime/src/systems/properties/property_system.h"

namespace animkiln::detail {

class PropertyClipSystem final : public PlayerSystem {
 public:
  static constexpr SystemId id = SystemId::property_clips;

  explicit PropertyClipSystem(World& world);

  /// Finds the properties of a clip's tracks, once. Fails if a track's type is not its property's.
  Result<AssetId> prepare(const PropertyClip& clip);

  void exchange(Archive& archive);

  void stop(Entity entity) override;
  void on_property_added() override;
  void rebind() override;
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
    Vector<BoundTrack> tracks;  ///< Those whose property is there.
    std::size_t event_count = 0;
    bool used = false;
    bool lacks_morphs = false;  ///< The properties of its morph tracks have yet to be registered.
    const std::byte* bytes = nullptr;  ///< What it was made from, to tell if a reload changed it.
    String mismatch;                   ///< Why `play` refuses it, if it does.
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
    Vector<Layer> layers;
    Vector<Held> held;

    auto saved_fields() { return std::tie(elapsed, duration, layers, held); }
    double weight() const { return layers.empty() ? 1 : elapsed / duration; }
    void clear() {
      layers.clear();
      held.clear();
    }
  };
  /// A clip's share of the mix at the end of an interval, and how fast it rises.
  struct Share {
    double at_end = 1;
    double per_second = 0;
  };

  std::optional<Timeline> timeline_of(AssetId asset) const override;
  void begin_crossfade(Entity entity, const Playhead& current, const Playhead& next,
                       double fade) override;
  void advance(Entity entity, Playhead& playhead, Interval interval) override;
  void advance_all(std::span<const Entity> entities, std::span<Playhead> playheads,
                   double dt) override;
  void show(Entity entity, const Playhead& playhead) override;
  float weight_of(Entity entity) const override;

  const BoundClip& bound(AssetId asset) const { return clips_[static_cast<std::size_t>(asset)]; }
  void bind(std::size_t index);
  void register_morphs(std::size_t index);
  Fade* fading(Entity entity);
  void hold_values(Entity entity, Fade& fade, const Playhead& next);
  void advance_alone(Entity entity, Playhead& playhead, Interval interval);
  void advance_fading(Entity entity, Playhead& playhead, Fade& fade, Interval interval);
  void report(Entity entity, const Playhead& playhead, const Sweep& sweep, Interval interval,
              Share share);
  void show_each(AssetId clip, const Entity* entities, std::span<const double> times);
  void show_alone(Entity entity, const Playhead& playhead);
  void show_mix(Entity entity, const Playhead& playhead, const Fade& fade);

  const PropertyTable& properties_;
  PropertyMixer mixer_;
  std::array<Value, batch_size> sampled_;
  Vector<BoundClip> clips_{1};  ///< By `AssetId`.
  Pool<Fade> fades_;
};

}  // namespace animkiln::detail
