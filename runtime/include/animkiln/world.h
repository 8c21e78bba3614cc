#pragma once

#include <animkiln/entity.h>
#include <animkiln/registry.h>
#include <animkiln/result.h>
#include <animkiln/tasks.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace animkiln {

class Bundle;

namespace detail {
class WorldCore;
}

enum class EventType : std::uint8_t { event, finished };

/// Something that happened during an update. Its strings last until the next update.
struct Event {
  Entity entity{};
  EventType type = EventType::event;
  std::string_view name{};  ///< The event's; for `finished`, the name of what finished.
  std::string_view clip{};  ///< The asset that it came from.
  double time = 0;          ///< Its time in that asset, in seconds.
  float weight = 1;         ///< That asset's share of the pose.
  std::optional<float> value{};
  double age = 0;  ///< How long before the end of the update it happened, in seconds.
  std::string_view text{};
};

struct WorldOptions {
  /// Spreads an update over threads. Results do not depend on it. By default there are none.
  ParallelFor parallel_for{};
  /// Releases each bundle, with no call, within this many seconds of its last use. A snapshot that
  /// is younger than this can always be restored. By default only `World::release` does.
  double release_after = std::numeric_limits<double>::infinity();
};

/// Entities, and the systems that animate them. It holds each bundle that it has used, until that
/// is released.
class ANIMKILN_API World : public Registry {
 public:
  explicit World(WorldOptions options = {});
  ~World();

  /// Advances everything by `dt` seconds. A `dt` that is negative or not finite counts as 0.
  void update(double dt);
  /// The sum of the updates so far.
  double time() const;
  /// What the last update reported.
  std::span<const Event> events() const;

  /// Puts `fresh` in the place of `old`. Assets are matched by name, and what plays them keeps its
  /// phase, parameters and state; what has lost its asset stops. If `fresh` fails `verify`,
  /// nothing changes.
  Result<> reload(const Bundle& old, const Bundle& fresh);

  /// Lets go of a bundle, and of all that was prepared from it, at the start of the first update at
  /// which no entity or effect uses it. So it stops nothing, and may follow `play` at once.
  /// A snapshot in which the bundle is in use cannot be restored after that.
  void release(const Bundle& bundle);
  /// Whether the world may still read the bundle's bytes.
  bool holds(const Bundle& bundle) const;

  /// Writes the entities and all animation state over `snapshot`, whose memory it reuses.
  void save(std::vector<std::byte>& snapshot) const;
  /// Goes back to a snapshot that this world saved. The game's own components stay as they are,
  /// on the entities that are still there. On failure nothing changes.
  Result<> restore(std::span<const std::byte> snapshot);

 private:
  friend class detail::WorldCore;

  static void before_destroy(Registry& registry, Entity entity);

  detail::Owned<detail::WorldCore> core_;
};

}  // namespace animkiln
