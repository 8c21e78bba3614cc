#include "runtime/src/graph/cells.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace animkiln::detail {
namespace {

constexpr std::size_t max_cells = 60'000;
constexpr std::size_t state_bytes_in_cell = offsetof(Cell, first);

// As a fade is interrupted, a controller briefly holds two crossfades, the outgoing states, the
// interrupted one and the new one. Each state may be a blend, which takes two cells.
constexpr std::size_t cells_for_controller = 2 + 2 * (max_fading_out + 2);

// A crowd of simple characters wastes nothing; larger graphs grow by doubling.
constexpr std::size_t exact_up_to = 4;

CellId first_extra(const Cell& cell) {
  return cell.kind == CellKind::blend || cell.kind == CellKind::custom ? cell.detail : no_cell;
}

}  // namespace

std::size_t cells_for_state(std::size_t bytes) {
  return (bytes + state_bytes_in_cell - 1) / state_bytes_in_cell;
}

bool Cells::reserve(std::size_t count, std::size_t new_controllers) {
  std::size_t needed = count + new_controllers * cells_for_controller;
  std::size_t in_controllers = 0;
  for (CellId id = 0; id < capacity_; ++id) {
    if (cells_[id].kind != CellKind::unused) ++needed;
    if (cells_[id].kind != CellKind::controller) continue;
    needed += cells_for_controller;
    in_controllers += size_of_inputs(id);
  }
  needed -= in_controllers;
  if (needed <= capacity_) return true;
  if (needed > max_cells) return false;
  const std::size_t doubled =
      std::min(2 * std::max<std::size_t>(capacity_, exact_up_to), max_cells);
  grow(needed <= exact_up_to ? needed : std::max(needed, doubled));
  return true;
}

std::size_t Cells::size_of_inputs(CellId id) const {
  std::size_t size = 0;
  for (CellId input = cells_[id].first; input != no_cell; input = cells_[input].next) {
    size += (cells_[input].kind == CellKind::blend ? 2 : 1) + size_of_inputs(input);
  }
  return size;
}

void Cells::grow(std::size_t capacity) {
  auto larger = std::make_unique<Cell[]>(capacity);
  std::copy_n(cells_.get(), capacity_, larger.get());
  cells_ = std::move(larger);
  capacity_ = static_cast<CellId>(capacity);
}

CellId Cells::take(CellKind kind) {
  CellId id = 0;
  while (cells_[id].kind != CellKind::unused) ++id;
  cells_[id].kind = kind;
  if (cells_[id].is_node()) {
    if (++serial_ == 0) serial_ = 1;
    cells_[id].serial = serial_;
  }
  return id;
}

void Cells::release(CellId id) {
  cells_[id].next = no_cell;
  cells_[id].weight = 1;
  if (cells_[id].kept) return;
  hollow(id);
  cells_[id] = {};
}

void Cells::hollow(CellId id) {
  Cell& cell = cells_[id];
  for (CellId extra = first_extra(cell); extra != no_cell;) {
    extra = std::exchange(cells_[extra], {}).next;
  }
  for (CellId input = std::exchange(cell.first, no_cell); input != no_cell;) {
    release(std::exchange(input, cells_[input].next));
  }
  cell.kind = CellKind::empty;
}

void Cells::clear() { assign({no_cell, no_cell, 0, 1}, {}); }

CellId Cells::parent_of(CellId id) const {
  for (CellId parent = 0; parent < capacity_; ++parent) {
    for (CellId input = cells_[parent].first; input != no_cell; input = cells_[input].next) {
      if (input == id) return parent;
    }
  }
  return no_cell;
}

CellId Cells::last_input(CellId id) const {
  CellId last = cells_[id].first;
  while (last != no_cell && cells_[last].next != no_cell) last = cells_[last].next;
  return last;
}

void Cells::append(CellId parent, CellId input) {
  const CellId last = last_input(parent);
  (last == no_cell ? cells_[parent].first : cells_[last].next) = input;
}

CellId* Cells::link_to(CellId id) {
  if (root == id) return &root;
  for (Cell& cell : std::span(cells_.get(), capacity_)) {
    if (cell.first == id) return &cell.first;
    if (cell.next == id) return &cell.next;
  }
  return nullptr;
}

void Cells::unlink(CellId id) {
  if (CellId* link = link_to(id)) *link = std::exchange(cells_[id].next, no_cell);
}

void Cells::replace(CellId old, CellId fresh) {
  if (CellId* link = link_to(old)) *link = fresh;
  cells_[fresh].next = std::exchange(cells_[old].next, no_cell);
  cells_[fresh].weight = std::exchange(cells_[old].weight, 1.0F);
}

void Cells::add_parameter(Name name, float value) {
  const CellId id = take(CellKind::parameter);
  cells_[id].name = name.hash;
  cells_[id].weight = value;
  cells_[id].next = std::exchange(parameters_, id);
}

void Cells::read_state(const Cell& custom, void* state, std::size_t size) const {
  std::size_t done = 0;
  for (CellId id = custom.detail; id != no_cell; id = cells_[id].next) {
    const std::size_t part = std::min(size - done, state_bytes_in_cell);
    std::memcpy(static_cast<std::byte*>(state) + done, &cells_[id], part);
    done += part;
  }
}

void Cells::write_state(const Cell& custom, const void* state, std::size_t size) {
  std::size_t done = 0;
  for (CellId id = custom.detail; id != no_cell; id = cells_[id].next) {
    const std::size_t part = std::min(size - done, state_bytes_in_cell);
    std::memcpy(static_cast<void*>(&cells_[id]), static_cast<const std::byte*>(state) + done, part);
    done += part;
  }
}

std::span<const Cell> Cells::used() const {
  std::size_t count = capacity_;
  while (count > 0 && cells_[count - 1].kind == CellKind::unused) --count;
  return {cells_.get(), count};
}

void Cells::assign(const Header& header, std::span<const Cell> cells) {
  if (cells.size() > capacity_) grow(cells.size());
  std::fill(std::copy(cells.begin(), cells.end(), cells_.get()), cells_.get() + capacity_, Cell{});
  root = header.root;
  parameters_ = header.parameters;
  serial_ = header.serial;
  speed = header.speed;
  reserve(0);
}

}  // namespace animkiln::detail
