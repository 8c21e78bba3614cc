#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

namespace animkiln::detail::c_api {

/// Objects by number: a slot in the low half, and its generation in the high one. A slot that runs
/// out of generations is retired, so no number comes twice. Finding one takes no lock.
template <class Object>
class HandleTable {
 public:
  /// 0 if there is no room.
  std::uint32_t add(std::unique_ptr<Object> object) {
    const Lock lock(busy_);
    if (first_free_ == 0 && used_ == slot_mask) return 0;
    const std::uint32_t index = first_free_ != 0 ? first_free_ : ++used_;
    std::atomic<Page*>& page = pages_[index / page_size];
    if (page == nullptr) page = new Page;  // Kept for good, for stale handles to be looked up in.
    Slot& slot = *slot_of(index);
    first_free_ = std::exchange(slot.next_free, 0);
    slot.object = std::move(object);
    return slot.id = ++slot.generation << 16U | index;
  }

  Object* find(std::uint32_t id) const {
    const Slot* slot = slot_of(id);
    return id != 0 && slot != nullptr && slot->id == id ? slot->object.get() : nullptr;
  }

  std::unique_ptr<Object> remove(std::uint32_t id) {
    const Lock lock(busy_);
    if (find(id) == nullptr) return nullptr;
    Slot& slot = *slot_of(id);
    slot.id = 0;
    if (slot.generation < slot_mask) slot.next_free = std::exchange(first_free_, id & slot_mask);
    return std::move(slot.object);
  }

 private:
  static constexpr std::uint32_t slot_mask = 0xFFFF, page_size = 256;

  struct Slot {
    std::atomic<std::uint32_t> id = 0;
    std::uint32_t generation = 0;
    std::uint32_t next_free = 0;
    std::unique_ptr<Object> object;
  };
  using Page = std::array<Slot, page_size>;

  /// WebAssembly has no mutex, and this is held for a few instructions.
  class Lock {
   public:
    explicit Lock(std::atomic<bool>& busy) : busy_(busy) {
      while (busy_.exchange(true)) continue;
    }
    Lock(const Lock&) = delete;
    ~Lock() { busy_ = false; }

   private:
    std::atomic<bool>& busy_;
  };

  Slot* slot_of(std::uint32_t id) const {
    Page* page = pages_[(id & slot_mask) / page_size];
    return page != nullptr ? &(*page)[id % page_size] : nullptr;
  }

  std::array<std::atomic<Page*>, (slot_mask + 1) / page_size> pages_{};
  std::atomic<bool> busy_ = false;
  std::uint32_t used_ = 0;
  std::uint32_t first_free_ = 0;
};

}  // namespace animkiln::detail::c_api
