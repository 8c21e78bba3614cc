#pragma once

#include <animkiln/graph.h>
#include <animkiln/name.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "runtime/src/graph/node_ops.h"

// All of a character's playback state is one small array of equal records that link by index. So it
// copies as bytes, and a thread can rearrange it without touching anything that is shared.
namespace animkiln::detail {

inline constexpr RecordId no_record = 0xFFFF;

/// The file of each kind of node says what it keeps in `time`, `asset` and `detail`. A parameter
/// has a `name`, its value in `weight`, and a `set_time`. An extra is its node's, in all of the
/// fields but `next` and `kind`.
struct NodeRecord {
  union {
    double time = 0;
    std::uint64_t name;
  };
  union {
    std::uint32_t asset = 0;
    float duration;
    std::uint32_t skipped;  ///< A bit for each of the leader's events that has fired early.
  };
  float weight = 1;  ///< In a crossfade, the share that it had when the fade began.
  float speed = 1;
  std::uint32_t serial = 0;
  RecordId first = no_record;  ///< Its first input.
  RecordId next = no_record;   ///< The input after it.
  std::uint16_t detail = 0;
  RecordKind kind : 4 = RecordKind::unused;
  /// It is fading out, and fires no events. On a crossfade that waits: its input will be so.
  bool muted : 1 = false;
  bool inertial : 1 = false;     ///< A crossfade or a jump that waits for the `InertiaPass`.
  bool synced : 1 = false;       ///< A crossfade that waits, and will start its input in step.
  bool model_space : 1 = false;  ///< Of a layer.
  bool started : 1 = false;      ///< Its clock has moved; for a crossfade, its delay is over.
  bool finished : 1 = false;
  bool placed : 1 = false;  ///< It was told where to start.
  bool wrapped : 1 = false;
  bool backwards : 1 = false;
  bool halted : 1 = false;  ///< Time stands still for it and its inputs.
  bool kept : 1 = false;
  bool numbered : 1 = false;  ///< It is one of the animator's own layers.

  /// The world's time at which a parameter was last set. It lies in `speed` and `serial`.
  double set_time() const {
    double seconds = 0;
    std::memcpy(&seconds, reinterpret_cast<const std::byte*>(this) + set_time_at, sizeof seconds);
    return seconds;
  }
  void stamp(double seconds) {
    std::memcpy(reinterpret_cast<std::byte*>(this) + set_time_at, &seconds, sizeof seconds);
  }
  static constexpr std::size_t set_time_at = 16;

  bool is_node() const { return kind < RecordKind::parameter; }
  /// These are for nodes.
  bool is_mixer() const { return ops_of(kind).inputs == Inputs::weighted; }
  bool samples_clips() const { return ops_of(kind).visit_clips != nullptr; }
};
static_assert(sizeof(NodeRecord) == 32 && offsetof(NodeRecord, speed) == NodeRecord::set_time_at);

/// The records that `NodeRecords::add_extras` takes.
std::size_t extras_for(std::size_t bytes);

class NodeRecords {
 public:
  static constexpr std::size_t max_records = 60'000;

  NodeRecords() = default;
  NodeRecords(NodeRecords&& other) noexcept { swap(other); }
  NodeRecords& operator=(NodeRecords&& other) noexcept {
    swap(other);
    return *this;
  }
  ~NodeRecords() { free(); }

  NodeRecord& operator[](RecordId id) { return records_[id]; }
  const NodeRecord& operator[](RecordId id) const { return records_[id]; }
  RecordId capacity() const { return capacity_; }

  /// Makes room for `count` calls to `take`, and for each node's `reserved_inputs`, so
  /// that an update never allocates. Moves the records. False if the graph would be too large.
  bool reserve(std::size_t count);
  /// The lowest unused record, so that equal histories give equal bytes.
  RecordId take(RecordKind kind);
  /// Gives back a node that feeds nothing, with its inputs. Kept ones only come free.
  void release(RecordId id);
  /// Gives back a node's inputs and extras, which leaves it empty.
  void make_empty(RecordId id);
  void clear();

  /// `no_record` for the root and for free nodes.
  RecordId parent_of(RecordId id) const;
  RecordId last_input(RecordId id) const;
  /// What lies below all of an animator's numbered layers.
  RecordId base() const;
  bool is_free(RecordId id) const { return id != root && parent_of(id) == no_record; }
  void append(RecordId parent, RecordId input);
  void unlink(RecordId id);
  /// Puts a free node where `old` is, with its weight, and leaves `old` free.
  void replace(RecordId old, RecordId fresh);

  /// Null if it was never set.
  NodeRecord* find_parameter(Name name) {
    for (RecordId id = parameters_; id != no_record; id = records_[id].next) {
      if (records_[id].name == name.hash) return &records_[id];
    }
    return nullptr;
  }
  float parameter(Name name) const {
    const NodeRecord* found = const_cast<NodeRecords*>(this)->find_parameter(name);
    return found != nullptr ? found->weight : 0;
  }
  /// Takes a record.
  NodeRecord& add_parameter(Name name, float value);

  /// Gives a node that `has_extras` room for this many bytes, which the next two copy.
  void add_extras(RecordId id, std::size_t size);
  void read_extras(const NodeRecord& node, void* state, std::size_t size) const;
  void write_extras(const NodeRecord& node, const void* state, std::size_t size);

  /// With `used`, all that a snapshot needs.
  struct Header {
    RecordId root;
    RecordId parameters;
    std::uint32_t serial;
    float speed;
  };
  Header header() const { return {root, parameters_, serial_, speed}; }
  std::span<const NodeRecord> used() const;
  void assign(const Header& header, std::span<const NodeRecord> records);

  float speed = 1;
  RecordId root = no_record;

 private:
  RecordId* link_to(RecordId id);
  std::size_t size_of_inputs(RecordId id) const;
  void grow(std::size_t capacity);
  void free();
  void swap(NodeRecords& other);

  RecordId parameters_ = no_record;
  std::uint32_t serial_ = 0;
  RecordId capacity_ = 0;
  NodeRecord* records_ = nullptr;  ///< Owned. An `Owned` would cost each character 8 bytes more.
};

}  // namespace animkiln::detail
