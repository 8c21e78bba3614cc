#include "runtime/src/graph/node_records.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

namespace animkiln::detail {
namespace {

constexpr std::size_t bytes_in_extra = offsetof(NodeRecord, first);

// A crowd of simple characters wastes nothing; larger graphs grow by doubling.
constexpr std::size_t exact_up_to = 4;

RecordId first_extra(const NodeRecord& record) {
  return ops_of(record.kind).has_extras ? record.detail : no_record;
}

}  // namespace

std::size_t extras_for(std::size_t bytes) { return (bytes + bytes_in_extra - 1) / bytes_in_extra; }

bool NodeRecords::reserve(std::size_t count) {
  std::size_t needed = count;
  std::size_t within_reserves = 0;
  for (RecordId id = 0; id < capacity_; ++id) {
    const NodeRecord& record = records_[id];
    if (record.kind != RecordKind::unused) ++needed;
    if (!record.is_node() || ops_of(record.kind).reserved_inputs == 0) continue;
    needed += ops_of(record.kind).reserved_inputs;
    within_reserves += size_of_inputs(id);
  }
  needed -= within_reserves;
  if (needed <= capacity_) return true;
  if (needed > max_records) return false;
  const std::size_t doubled =
      std::min(2 * std::max<std::size_t>(capacity_, exact_up_to), max_records);
  grow(needed <= exact_up_to ? needed : std::max(needed, doubled));
  return true;
}

std::size_t NodeRecords::size_of_inputs(RecordId id) const {
  std::size_t size = 0;
  for (RecordId input = records_[id].first; input != no_record; input = records_[input].next) {
    size += 1 + size_of_inputs(input);
    for (RecordId extra = first_extra(records_[input]); extra != no_record;
         extra = records_[extra].next)
      ++size;
  }
  return size;
}

void NodeRecords::grow(std::size_t capacity) {
  NodeRecord* larger = HookAllocator<NodeRecord>().allocate(capacity);
  std::uninitialized_fill(std::uninitialized_copy_n(records_, capacity_, larger), larger + capacity,
                          NodeRecord{});
  free();
  records_ = larger;
  capacity_ = static_cast<RecordId>(capacity);
}

void NodeRecords::free() {
  if (records_ != nullptr) HookAllocator<NodeRecord>().deallocate(records_, capacity_);
}

void NodeRecords::swap(NodeRecords& other) {
  std::swap(speed, other.speed);
  std::swap(root, other.root);
  std::swap(parameters_, other.parameters_);
  std::swap(serial_, other.serial_);
  std::swap(capacity_, other.capacity_);
  std::swap(records_, other.records_);
}

RecordId NodeRecords::take(RecordKind kind) {
  RecordId id = 0;
  while (records_[id].kind != RecordKind::unused) ++id;
  records_[id].kind = kind;
  if (records_[id].is_node()) {
    if (++serial_ == 0) serial_ = 1;
    records_[id].serial = serial_;
  }
  return id;
}

void NodeRecords::release(RecordId id) {
  records_[id].next = no_record;
  records_[id].weight = 1;
  records_[id].muted = false;
  if (records_[id].kept) return;
  make_empty(id);
  records_[id] = NodeRecord{};
}

void NodeRecords::make_empty(RecordId id) {
  NodeRecord& record = records_[id];
  for (RecordId extra = first_extra(record); extra != no_record;) {
    extra = std::exchange(records_[extra], NodeRecord{}).next;
  }
  for (RecordId input = std::exchange(record.first, no_record); input != no_record;) {
    release(std::exchange(input, records_[input].next));
  }
  record.kind = RecordKind::empty;
}

void NodeRecords::clear() { assign({no_record, no_record, 0, 1}, {}); }

RecordId NodeRecords::parent_of(RecordId id) const {
  for (RecordId parent = 0; parent < capacity_; ++parent) {
    for (RecordId input = records_[parent].first; input != no_record;
         input = records_[input].next) {
      if (input == id) return parent;
    }
  }
  return no_record;
}

RecordId NodeRecords::base() const {
  RecordId id = root;
  while (id != no_record && records_[id].numbered) id = records_[id].first;
  return id;
}

RecordId NodeRecords::last_input(RecordId id) const {
  RecordId last = records_[id].first;
  while (last != no_record && records_[last].next != no_record) last = records_[last].next;
  return last;
}

void NodeRecords::append(RecordId parent, RecordId input) {
  const RecordId last = last_input(parent);
  (last == no_record ? records_[parent].first : records_[last].next) = input;
}

RecordId* NodeRecords::link_to(RecordId id) {
  if (root == id) return &root;
  for (NodeRecord& record : std::span(records_, capacity_)) {
    if (record.first == id) return &record.first;
    if (record.next == id) return &record.next;
  }
  return nullptr;
}

void NodeRecords::unlink(RecordId id) {
  if (RecordId* link = link_to(id)) *link = std::exchange(records_[id].next, no_record);
}

void NodeRecords::replace(RecordId old, RecordId fresh) {
  if (RecordId* link = link_to(old)) *link = fresh;
  records_[fresh].next = std::exchange(records_[old].next, no_record);
  records_[fresh].weight = std::exchange(records_[old].weight, 1.0F);
}

NodeRecord& NodeRecords::add_parameter(Name name, float value) {
  const RecordId id = take(RecordKind::parameter);
  records_[id].name = name.hash;
  records_[id].weight = value;
  records_[id].next = std::exchange(parameters_, id);
  records_[id].stamp(0);
  return records_[id];
}

void NodeRecords::add_extras(RecordId id, std::size_t size) {
  RecordId* link = &records_[id].detail;
  for (std::size_t i = 0; i < extras_for(size); ++i) {
    *link = take(RecordKind::extra);
    link = &records_[*link].next;
  }
}

void NodeRecords::read_extras(const NodeRecord& node, void* state, std::size_t size) const {
  std::size_t done = 0;
  for (RecordId id = node.detail; id != no_record; id = records_[id].next) {
    const std::size_t part = std::min(size - done, bytes_in_extra);
    std::memcpy(static_cast<std::byte*>(state) + done, &records_[id], part);
    done += part;
  }
}

void NodeRecords::write_extras(const NodeRecord& node, const void* state, std::size_t size) {
  std::size_t done = 0;
  for (RecordId id = node.detail; id != no_record; id = records_[id].next) {
    const std::size_t part = std::min(size - done, bytes_in_extra);
    std::memcpy(static_cast<void*>(&records_[id]), static_cast<const std::byte*>(state) + done,
                part);
    done += part;
  }
}

std::span<const NodeRecord> NodeRecords::used() const {
  std::size_t count = capacity_;
  while (count > 0 && records_[count - 1].kind == RecordKind::unused) --count;
  return {records_, count};
}

void NodeRecords::assign(const Header& header, std::span<const NodeRecord> records) {
  if (records.size() > capacity_) grow(records.size());
  std::fill(std::copy(records.begin(), records.end(), records_), records_ + capacity_,
            NodeRecord{});
  root = header.root;
  parameters_ = header.parameters;
  serial_ = header.serial;
  speed = header.speed;
  reserve(0);
}

}  // namespace animkiln::detail
