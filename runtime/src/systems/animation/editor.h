#pragma once

#include <animkiln/graph.h>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/graph/nodes.h"
#include "runtime/src/systems/animation/system.h"

namespace animkiln::detail {

/// One call of `Animator` or `Graph` on one character: checks handles and options, and makes nodes.
class Editor {
 public:
  Editor(AnimationSystem* system, Entity entity)
      : system_(system),
        entity_(entity),
        seat_(system != nullptr ? system->find(entity) : Seat{}) {}

  /// Whether the character is there. Only `find`, `prepare` and the errors may be called if it is
  /// not.
  explicit operator bool() const { return static_cast<bool>(seat_); }
  Character& character() const { return seat_.character(); }
  Cells& cells() const { return character().cells; }
  Binder& binder() const { return system_->binder(); }
  AssetId model() const { return seat_.crowd->model_id; }
  Playback playback() { return {cells(), binder().library(), mixer_}; }

  /// `no_cell` for a handle that is stale or another character's.
  CellId find(Node node) const;
  /// No node for `no_cell`.
  Node handle(CellId id) const;

  /// Binds an asset, and makes room for its node and for `more` cells.
  Result<Playable> prepare(const Asset& asset, const PlayOptions& options, std::size_t more);

  /// A node that a game may rearrange: not a controller's state, nor one of the numbered layers.
  bool is_editable(CellId id) const;
  /// The fades that a node is coming in by hold its place and its weight.
  CellId place_of(CellId id) const;
  /// Whether a free node can go below `place` without a cycle or too deep a graph.
  Result<> check_input(CellId place, CellId input) const;
  std::size_t height(CellId id) const;
  Result<> check_options(const PlayOptions& options) const;

  /// Names the character's model, if it has one, and its entity before the cause.
  Error error(std::string_view cause) const;
  Error no_character() const;
  Error stale_node() const;
  Error too_many_nodes() const;
  Error too_deep() const;

 private:
  AnimationSystem* system_;
  Entity entity_;
  Seat seat_;
  BlendMixer mixer_;
};

}  // namespace animkiln::detail
