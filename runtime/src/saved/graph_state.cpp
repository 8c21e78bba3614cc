#include "runtime/src/saved/graph_state.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/graph/nodes/controller.h"
#include "runtime/src/graph/nodes/crossfade.h"
#include "runtime/src/graph/nodes/matcher.h"
#include "runtime/src/systems/character/character_system.h"

// A graph is saved as trees, depth first. What is read is built up through the same calls that a
// game's are, and its shape is checked on the way.
namespace animkiln::detail {
namespace {

/// Those that a game may nest, the layers, the fades that wait, and room to spare.
constexpr std::size_t deepest = 4 * max_graph_depth;

/// By their numbers in saved state.
constexpr RecordKind saved_kinds[] = {
    RecordKind::empty,    RecordKind::clip,   RecordKind::mixer,      RecordKind::crossfade,
    RecordKind::blend,    RecordKind::layer,  RecordKind::controller, RecordKind::custom,
    RecordKind::fade_out, RecordKind::matcher};

/// Tells a state or a parameter from the few others of its asset.
std::uint32_t short_hash(Name name) { return static_cast<std::uint32_t>(name.hash >> 16U); }

class GraphExchange {
 public:
  GraphExchange(Archive& archive, World& world, AssetId model, NodeRecords& records, bool handles)
      : archive_(archive),
        binder_(use_system<CharacterSystem>(world).binder()),
        library_(binder_.library()),
        now_(world.time()),
        model_id_(model),
        model_(*WorldCore::of(world).assets.get<Model>(model)),
        records_(records),
        handles_(handles) {}

  bool run() {
    archive_(records_.speed);
    if (archive_.flag(records_.root != no_record)) records_.root = node(records_.root, 0, true);
    Vector<RecordId> free;
    for (RecordId id = 0; handles_ && archive_.saves() && id < records_.capacity(); ++id) {
      if (records_[id].is_node() && records_.is_free(id)) free.push_back(id);
    }
    archive_.list(free, [&](RecordId& id) { id = node(id, 0, false); });
    parameters();
    std::uint32_t serial = records_.header().serial;
    if (handles_) archive_(serial);
    if (archive_.saves() || !archive_.ok() || !has_room(0)) return true;
    for (const RecordId id : to_repair_) {
      if (records_[id].is_node() && ops_of(records_[id].kind).repair != nullptr)
        ops_of(records_[id].kind).repair({records_, library_, mixer_}, id, {model_});
    }
    if (handles_) restore_handles(serial);
    return !has_lost_clips_ || std::ranges::any_of(records_.used(), [](const NodeRecord& record) {
      return record.is_node() && record.samples_clips();
    });
  }

 private:
  struct Handle {
    RecordId id = 0;
    RecordId saved_id = 0;
  };

  bool has_room(std::size_t count) {
    archive_.require(records_.reserve(count));
    return archive_.ok();
  }

  void flags_and_numbers(NodeRecord& r) {
    const bool bits[] = {r.started,  r.time != 0, r.weight != 1, r.speed != 1, r.wrapped,
                         r.numbered, r.placed,    r.finished,    r.backwards,  r.halted,
                         r.kept,     r.muted,     r.inertial,    r.synced,     r.model_space};
    std::uint16_t flags = 0;
    for (std::size_t i = 0; i < std::size(bits); ++i)
      flags |= static_cast<std::uint16_t>(bits[i] ? 1U << i : 0);
    archive_(flags);
    const auto bit = [&](unsigned index) { return (flags >> index & 1U) != 0; };
    r.started = bit(0), r.wrapped = bit(4), r.numbered = bit(5), r.placed = bit(6);
    r.finished = bit(7), r.backwards = bit(8), r.halted = bit(9), r.kept = bit(10);
    r.muted = bit(11), r.inertial = bit(12), r.synced = bit(13), r.model_space = bit(14);
    if (bit(1)) archive_(r.time);
    if (bit(2)) archive_(r.weight);
    if (bit(3)) archive_(r.speed);
    const bool fades = r.kind == RecordKind::crossfade;
    archive_.require(r.weight >= 0 && (fades ? !r.kept : !r.inertial));
  }

  /// Sets `asset`. False if it has gone, or no longer fits the model.
  bool played_asset(NodeRecord& record, bool& changed) {
    const bool is_clip = record.kind == RecordKind::clip;
    const Asset* view = nullptr;
    if (archive_.saves())
      view = is_clip ? library_.clips[record.asset].view : library_.assets[record.asset]->view;
    const NamedAsset named =
        archive_.asset(is_clip ? Clip::asset_kind : ops_of(record.kind).asset_kind, view, &model_);
    if (archive_.saves()) return true;
    changed = named.changed;
    const Result<NodeSource> source = named.asset ? binder_.bind(*named.asset, model_id_) : Error{};
    record.asset = source ? source->index : 0;
    has_lost_clips_ |= !source;
    return source.ok();
  }

  void clip(NodeRecord& record, bool found) {
    const double duration = found ? library_.clips[record.asset].timeline.duration : 0;
    auto saved_duration = static_cast<float>(duration);
    archive_(record.detail, saved_duration);
    archive_.require(record.detail <= static_cast<int>(LoopMode::ping_pong) + 1);
    if (archive_.saves() || !found || !archive_.ok()) return;
    if (saved_duration != static_cast<float>(duration))
      record.time = saved_duration > 0 ? record.time / saved_duration * duration : 0;
    const Timeline timeline = library_.timeline(record);
    record.time = std::clamp(record.time, -time_epsilon, timeline.period() + time_epsilon);
    record.finished = record.finished && !timeline.repeats();
  }

  void blend(NodeRecord& record, NodeRecord& extra, bool found) {
    auto leader = static_cast<std::uint16_t>(extra.detail + 1);
    archive_(extra.time, leader, extra.skipped);
    if (archive_.saves() || !found) return;
    const auto& bound = library_.get<BoundBlend>(record.asset);
    extra.detail = leader - 1U < bound.inputs.size() ? leader - 1 : no_leader;
    record.time = bound.markers.wrapped(record.time);
  }

  /// Leaves its state in `bytes`. A take that has gone is past the last, which a repair notices.
  void matcher(const NodeRecord& record, bool found, Vector<std::byte>& bytes) {
    const auto* bound = found ? &library_.get<BoundMatcher>(record.asset) : nullptr;
    MatcherState state = archive_.saves() ? MatcherState::of(records_, record) : MatcherState{};
    Name take = archive_.saves() ? bound->takes[state.take].name : Name();
    archive_(take, state.until_search, state.command);
    for (std::int16_t* rate : {&state.steer_x, &state.steer_z, &state.steer_yaw})
      archive_.raw(rate, sizeof *rate);
    archive_.require(state.until_search >= 0);
    if (found) {
      state.take = static_cast<std::uint16_t>(
          std::ranges::find(bound->takes, take, &BoundMatcher::Take::name) - bound->takes.begin());
    }
    const auto raw = std::as_bytes(std::span(&state, 1));
    bytes.assign(raw.begin(), raw.end());
  }

  /// False if the controller has no such state now.
  bool state(const NodeRecord& controller, bool found, std::uint16_t& index) {
    const auto* bound = found ? &library_.get<BoundController>(controller.asset) : nullptr;
    const auto hash_of = [&](std::size_t i) {
      return short_hash(std::string_view(bound->states[i].name));
    };
    std::uint32_t hash = archive_.saves() ? hash_of(index) : 0;
    archive_.raw(&hash, sizeof hash);
    if (archive_.saves() || !found) return true;
    for (index = 0; index < bound->states.size(); ++index) {
      if (bound->states[index].exists && hash_of(index) == hash) return true;
    }
    index = bound->start;
    return false;
  }

  void layer(NodeRecord& record, bool may_be_numbered) {
    Name mask = archive_.saves() ? binder_.mask_name(record.asset) : Name();
    if (archive_.flag(!mask.empty())) archive_(mask);
    archive_(record.detail);
    archive_.require(!record.numbered || (may_be_numbered && record.detail < max_layers));
    if (!archive_.saves() && archive_.ok()) record.asset = binder_.mask_entry(mask, model_id_);
  }

  void custom(NodeRecord& record, Vector<std::byte>& state) {
    Name name;
    if (archive_.saves()) {
      const CustomType& type = *library_.types[record.asset];
      name = std::string_view(type.name);
      if (type.hooks.holds_views)
        archive_.fail("cannot hold the node " + describe(name) + ", which has a view in it");
      state.resize(type.hooks.size);
      records_.read_extras(record, state.data(), state.size());
    }
    archive_(name, state);
    if (archive_.saves()) return;
    const auto found = std::ranges::find_if(library_.types, [&](const Owned<CustomType>& type) {
      return Name(std::string_view(type->name)) == name && type->hooks.size == state.size() &&
             !type->hooks.holds_views;
    });
    if (found == library_.types.end())
      archive_.fail("needs the node " + describe(name) + ": register it, at the same size");
    record.asset = static_cast<std::uint32_t>(found - library_.types.begin());
  }

  bool is_state(RecordId id) const {
    const NodeRecord& record = records_[id];
    return !record.kept && (record.kind == RecordKind::empty || record.samples_clips());
  }

  /// A controller has room for no more than it can make itself.
  bool has_valid_inputs(const NodeRecord& record, std::size_t count) const {
    switch (ops_of(record.kind).inputs) {
      case Inputs::none:
        return count == 0;
      case Inputs::weighted:
        return true;
      case Inputs::crossfade:
        return record.started ? count >= 2 && count <= max_fading_out + 1 && record.time >= 0 &&
                                    record.time <= record.duration + time_epsilon
                              : count == 2 && record.time <= time_epsilon;
      case Inputs::layered:
        return count == 2;
      case Inputs::dwindling:
        return count == 1 && record.duration > 0;
      case Inputs::single:
        break;
    }
    if (count != 1) return false;
    const NodeRecord& input = records_[record.first];
    if (input.kind != RecordKind::crossfade) return is_state(record.first);
    for (RecordId id = input.first; id != no_record; id = records_[id].next) {
      if (!is_state(id)) return false;
    }
    return input.started;
  }

  /// Gives the node that it has read, or `no_record` after a failure.
  RecordId node(RecordId id, std::size_t depth, bool may_be_numbered) {
    const bool saves = archive_.saves();
    NodeRecord record = saves ? records_[id] : NodeRecord{};
    std::size_t kind = std::ranges::find(saved_kinds, record.kind) - saved_kinds;
    if (!saves) kind = 0;
    archive_.choice(kind, std::size(saved_kinds) - 1);
    record.kind = saved_kinds[kind];
    flags_and_numbers(record);
    archive_.require(depth < deepest && (!record.numbered || record.kind == RecordKind::layer));
    RecordId saved_id = id;
    if (handles_) archive_(saved_id, record.serial);

    bool changed = false;
    const bool plays = record.kind == RecordKind::clip || ops_of(record.kind).make_bound != nullptr;
    const bool found = !plays || played_asset(record, changed);
    NodeRecord extra =
        saves && record.kind == RecordKind::blend ? records_[record.detail] : NodeRecord{};
    Vector<std::byte> state_bytes;
    std::optional<std::uint16_t> left_state;
    bool has_state = true;
    if (record.kind == RecordKind::clip) clip(record, found);
    if (record.kind == RecordKind::blend) blend(record, extra, found);
    if (record.kind == RecordKind::matcher) matcher(record, found, state_bytes);
    if (record.kind == RecordKind::layer) layer(record, may_be_numbered);
    if (record.kind == RecordKind::custom) custom(record, state_bytes);
    if (record.kind == RecordKind::crossfade || record.kind == RecordKind::fade_out) {
      archive_(record.duration);
      archive_.require(record.duration >= 0);
    }
    if (record.kind == RecordKind::controller) {
      has_state = state(record, found, record.detail);
      const RecordId left = saves ? records_[record.first].next : no_record;
      std::uint16_t index = left != no_record ? records_[left].detail : 0;
      if (archive_.flag(left != no_record) && state(record, found, index)) left_state = index;
      archive_.require(!left_state || !record.started);
    }

    if (!saves) id = add(record, extra, state_bytes, saved_id);
    const std::size_t count = inputs(id, record, depth);
    if (found && record.kind == RecordKind::controller) controllers_.push_back(record.asset);
    if (saves || !archive_.ok()) return saves ? id : no_record;
    archive_.require(has_valid_inputs(records_[id], count));
    if (!has_room(0)) return no_record;
    if (!found) {
      records_.make_empty(id);
    } else if (record.kind == RecordKind::controller) {
      if (!has_state) restart(id);
      if (left_state) leave(id, *left_state);
    }
    if (found && record.kind == RecordKind::matcher) to_repair_.insert(to_repair_.begin(), id);
    if (found && changed && record.kind != RecordKind::clip) to_repair_.push_back(id);
    return id;
  }

  RecordId add(NodeRecord record, const NodeRecord& extra, std::span<const std::byte> state,
               RecordId saved_id) {
    if (!archive_.ok() ||
        !has_room(2 + ops_of(record.kind).reserved_inputs + extras_for(state.size())))
      return no_record;
    const RecordId id = records_.take(record.kind);
    if (!handles_) record.serial = records_[id].serial;
    const bool has_bytes = record.kind == RecordKind::custom || record.kind == RecordKind::matcher;
    if (has_bytes) record.detail = no_record;
    if (record.kind == RecordKind::blend) {
      record.detail = records_.take(RecordKind::extra);
      records_[record.detail] = extra;
      records_[record.detail].kind = RecordKind::extra;
    }
    records_[id] = record;
    if (has_bytes) {
      records_.add_extras(id, state.size());
      records_.write_extras(records_[id], state.data(), state.size());
    }
    if (handles_) handles_read_.push_back({id, saved_id});
    return id;
  }

  std::size_t inputs(RecordId id, const NodeRecord& record, std::size_t depth) {
    Vector<RecordId> all;
    for (RecordId input = record.first; input != no_record; input = records_[input].next) {
      if (record.kind != RecordKind::controller || all.empty()) all.push_back(input);
    }
    if (ops_of(record.kind).inputs == Inputs::none) return 0;
    std::size_t count = 0;
    archive_.list(all, [&](RecordId& input) {
      input = node(input, depth + 1, record.numbered && count++ == 0);
    });
    // Linked only now, so that a controller's reserve is counted once its shape is known.
    for (std::size_t i = all.size(); !archive_.saves() && archive_.ok() && i-- > 0;)
      records_[all[i]].next = std::exchange(records_[id].first, all[i]);
    return all.size();
  }

  /// Puts a controller whose state has gone into its first.
  void restart(RecordId id) {
    NodeRecord& controller = records_[id];
    const RecordId old = std::exchange(controller.first, no_record);
    records_.release(old);
    controller.first = records_.take(RecordKind::empty);
    controller.time = 0;
    to_repair_.push_back(id);
  }

  void leave(RecordId controller, std::uint16_t state) {
    const RecordId left = records_.take(RecordKind::empty);
    records_[left].detail = state;
    records_.append(controller, left);
  }

  /// What the graph's controllers would give a parameter that it lacked.
  Vector<BoundController::Parameter> defaults() const {
    Vector<BoundController::Parameter> all;
    for (const std::uint32_t asset : controllers_) {
      for (const auto& parameter : library_.get<BoundController>(asset).parameters) {
        if (std::ranges::find(all, parameter.name, &BoundController::Parameter::name) == all.end())
          all.push_back(parameter);
      }
    }
    return all;
  }

  /// Those that have their controller's default are left out.
  void parameters() {
    const auto declared = defaults();
    Vector<NodeRecord> all;
    for (RecordId id = records_.header().parameters; archive_.saves() && id != no_record;
         id = records_[id].next) {
      const NodeRecord& own = records_[id];
      const auto is_default = [&](const BoundController::Parameter& each) {
        return each.name.hash == own.name && each.value == own.weight;
      };
      if (std::ranges::none_of(declared, is_default)) all.push_back(own);
    }
    archive_.list(all, [&](NodeRecord& parameter) {
      Name name = std::bit_cast<Name>(parameter.time);
      double age = now_ - parameter.set_time();
      archive_(name, parameter.weight);
      // A 1 may be a trigger for a controller that has yet to play.
      const bool has_age = parameter.weight == 1 || (parameter.weight != 0 && is_timed(name));
      if (archive_.flag(archive_.saves() && has_age)) archive_(age);
      if (archive_.saves() || records_.find_parameter(name) != nullptr || !has_room(1)) return;
      records_.add_parameter(name, parameter.weight).stamp(now_ - age);
    });
    for (const auto& [name, value] : declared) {
      if (!archive_.saves() && records_.find_parameter(name) == nullptr && has_room(1))
        records_.add_parameter(name, value);
    }
  }

  /// Whether one of the graph's controllers asks how long ago it was set.
  bool is_timed(Name parameter) const {
    return std::ranges::any_of(controllers_, [&](std::uint32_t asset) {
      return std::ranges::any_of(library_.get<BoundController>(asset).transitions, [&](auto& edge) {
        return std::ranges::any_of(
            edge.when, [&](auto& test) { return test.within && test.parameter == parameter; });
      });
    });
  }

  /// Moves each node to the record that it was saved from.
  void restore_handles(std::uint32_t serial) {
    const std::span<const NodeRecord> old = records_.used();
    Vector<RecordId> places(old.size(), no_record);
    Vector<NodeRecord> moved(old.size());
    const auto place = [&](RecordId id, std::size_t to) {
      moved.resize(std::max(moved.size(), to + 1));
      if (id >= old.size() || places[id] != no_record || moved[to].kind != RecordKind::unused)
        return;
      places[id] = static_cast<RecordId>(to);
      moved[to] = old[id];
    };
    for (const auto [id, saved_id] : handles_read_) {
      if (saved_id < NodeRecords::max_records / 2) place(id, saved_id);
    }
    for (RecordId id = 0, next = 0; id < static_cast<RecordId>(old.size()); ++id) {
      while (old[id].kind != RecordKind::unused && places[id] == no_record) place(id, next++);
    }
    const auto follow = [&](RecordId& link) { link = link != no_record ? places[link] : link; };
    for (NodeRecord& record : moved) {
      follow(record.first);
      follow(record.next);
      if (record.is_node() && ops_of(record.kind).has_extras) follow(record.detail);
    }
    NodeRecords::Header header = records_.header();
    follow(header.root);
    follow(header.parameters);
    header.serial = serial;
    records_.assign(header, moved);
  }

  Archive& archive_;
  Binder& binder_;
  const Library& library_;
  double now_;
  AssetId model_id_;
  const Model& model_;
  NodeRecords& records_;
  bool handles_;
  BlendMixer mixer_;
  Vector<std::uint32_t> controllers_;
  Vector<RecordId> to_repair_;
  Vector<Handle> handles_read_;
  bool has_lost_clips_ = false;
};

}  // namespace

bool exchange_graph(Archive& archive, World& world, AssetId model, NodeRecords& records,
                    bool handles) {
  return GraphExchange(archive, world, model, records, handles).run();
}

}  // namespace animkiln::detail
