#pragma once

#include <animkiln/graph.h>
#include <animkiln/name.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

// All of a character's playback state is one small array of equal cells that link by index. So it
// copies as bytes, and a thread can rearrange it without touching anything that is shared.
namespace animkiln::detail {

using CellId = std::uint16_t;
inline constexpr CellId no_cell = 0xFFFF;

/// A fade mixes at most this many inputs that are on their way out.
inline constexpr std::size_t max_fading_out = 4;

/// Those up to `custom` are nodes, in the order of `NodeKind`.
enum class CellKind : std::uint8_t {
  empty,
  clip,
  mixer,
  crossfade,
  blend,
  layer,
  controller,
  custom,
  parameter,
  blend_memory,
  custom_state,
  unused,
};

/// What the shared fields mean. `asset` indexes the `Library`.
///
///     kind          time                   second field   detail           inputs
///     clip          Clock::position        asset          1 + loop mode
///     crossfade     seconds since start    duration                        outgoing..., incoming
///     blend         phase                  asset          its memory
///     layer                                asset (mask)   its number       base, overlay
///     controller    cycles in the state    asset          its state        the state's node
///     custom                               asset (type)   its first state  any
///     blend_memory  seconds played         skipped        the last leader
///     parameter     name, with the value in `weight`
///     custom_state  the game's bytes, in all of the fields before `first`
struct Cell {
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
  CellId first = no_cell;  ///< Its first input.
  CellId next = no_cell;   ///< The input after it.
  std::uint16_t detail = 0;
  CellKind kind = CellKind::unused;
  bool started : 1 = false;  ///< Its clock has moved; for a crossfade, its delay is over.
  bool finished : 1 = false;
  bool placed : 1 = false;  ///< It was told where to start.
  bool wrapped : 1 = false;
  bool backwards : 1 = false;
  bool halted : 1 = false;  ///< Time stands still for it and its inputs.
  bool kept : 1 = false;
  bool numbered : 1 = false;  ///< It is one of the animator's own layers.

  bool is_node() const { return kind <= CellKind::custom; }
  bool is_mixer() const { return kind == CellKind::mixer || kind == CellKind::custom; }
};
static_assert(sizeof(Cell) == 32);

/// The cells that a custom node's state takes.
std::size_t cells_for_state(std::size_t bytes);

class Cells {
 public:
  Cell& operator[](CellId id) { return cells_[id]; }
  const Cell& operator[](CellId id) const { return cells_[id]; }
  CellId capacity() const { return capacity_; }

  /// Makes room for `count` calls to `take`, and for whatever each controller may come to need, so
  /// that an update never allocates. Moves the cells. False if the graph would be too large.
  bool reserve(std::size_t count, std::size_t new_controllers = 0);
  /// The lowest unused cell, so that equal histories give equal bytes.
  CellId take(CellKind kind);
  /// Gives back a node that feeds nothing, with its inputs. Kept ones only come free.
  void release(CellId id);
  /// Gives back a node's inputs and extra cells, which leaves it empty.
  void hollow(CellId id);
  void clear();

  /// `no_cell` for the root and for free nodes.
  CellId parent_of(CellId id) const;
  CellId last_input(CellId id) const;
  bool is_free(CellId id) const { return id != root && parent_of(id) == no_cell; }
  void append(CellId parent, CellId input);
  void unlink(CellId id);
  /// Puts a free node where `old` is, with its weight, and leaves `old` free.
  void replace(CellId old, CellId fresh);

  /// Null if it was never set.
  float* find_parameter(Name name) {
    for (CellId id = parameters_; id != no_cell; id = cells_[id].next) {
      if (cells_[id].name == name.hash) return &cells_[id].weight;
    }
    return nullptr;
  }
  float parameter(Name name) const {
    const float* value = const_cast<Cells*>(this)->find_parameter(name);
    return value != nullptr ? *value : 0;
  }
  /// Takes a cell.
  void add_parameter(Name name, float value);

  void read_state(const Cell& custom, void* state, std::size_t size) const;
  void write_state(const Cell& custom, const void* state, std::size_t size);

  /// With `used`, all that a snapshot needs.
  struct Header {
    CellId root;
    CellId parameters;
    std::uint32_t serial;
    float speed;
  };
  Header header() const { return {root, parameters_, serial_, speed}; }
  std::span<const Cell> used() const;
  void assign(const Header& header, std::span<const Cell> cells);

  float speed = 1;
  CellId root = no_cell;

 private:
  CellId* link_to(CellId id);
  std::size_t size_of_inputs(CellId id) const;
  void grow(std::size_t capacity);

  CellId parameters_ = no_cell;
  std::uint32_t serial_ = 0;
  CellId capacity_ = 0;
  std::unique_ptr<Cell[]> cells_;
};

}  // namespace animkiln::detail
