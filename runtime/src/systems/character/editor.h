#pragma once

#include <animkiln/graph.h>

#include "runtime/src/ecs/asset_table.h"
#include "runtime/src/graph/clocks.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/systems/character/character_system.h"

namespace animkiln::detail {

/// One call of `Animator` or `Graph` on one character: checks handles and options, and makes nodes.
class Editor {
 public:
  /// A public function that returns no `Result` gives its name as `call`, and its misuse is
  /// reported.
  Editor(CharacterSystem* system, Entity entity, std::string_view call = {})
      : system_(system),
        entity_(entity),
        call_(call),
        slot_(system != nullptr ? system->find(entity) : CharacterSlot{}) {
    if (!slot_ && !call.empty()) report_no_character();
  }

  /// Whether the character is there. Only `find`, `prepare` and the errors may be called if it is
  /// not.
  explicit operator bool() const { return static_cast<bool>(slot_); }
  Character& character() const { return slot_.character(); }
  NodeRecords& records() const { return character().records; }
  Binder& binder() const { return system_->binder(); }
  const CharacterSlot& slot() const { return slot_; }
  AssetId model() const { return slot_.crowd->model_id; }
  Playback playback() const { return {records(), binder().library(), mixer_}; }

  /// `no_record` for a handle that is stale or another character's.
  RecordId find(Node node) const;
  /// No node for `no_record`.
  Node handle(RecordId id) const;

  /// Binds an asset, and makes room for its node and for `more` records.
  Result<NodeSource> prepare(const Asset& asset, const PlayOptions& options, std::size_t more);

  /// Gives the character what it needs for a change with these options.
  void prepare_change(const PlayOptions& options) const;
  void stop_inertia() const;
  /// When a call acts, in the world's time.
  double now() const {
    const WorldCore& core = WorldCore::of(system_->world());
    return core.time - core.lag;
  }

  /// A node that a game may rearrange: not a controller's state, nor one of the numbered layers.
  bool is_editable(RecordId id) const;
  /// The fades that a node is coming in by hold its place and its weight.
  RecordId place_of(RecordId id) const;
  /// Whether a free node can go below `place` without a cycle or too deep a graph.
  Result<> check_input(RecordId place, RecordId input) const;
  std::size_t height(RecordId id) const;
  Result<> check_options(const PlayOptions& options) const;

  /// These say whether all is well, and report a misuse if not.
  bool expect(bool valid_argument) const { return expect_argument(valid_argument, call_); }
  bool expect_finite(double number) const { return expect(std::isfinite(number)); }
  void expect_parameter(Name parameter) const {
    if (reports_misuse()) check_parameter(parameter);
  }

  /// Names the character's model, if it has one, and its entity before the cause.
  Error error(std::string_view cause) const;
  Error no_character() const;
  Error stale_node() const;
  Error too_many_nodes() const;
  Error too_deep() const;

 private:
  void report_no_character() const;
  void check_parameter(Name parameter) const;

  CharacterSystem* system_;
  Entity entity_;
  std::string_view call_;
  CharacterSlot slot_;
  mutable BlendMixer mixer_;
};

}  // namespace animkiln::detail
