#include <algorithm>

#include "runtime/src/bundle/mapped_file.h"
#include "runtime/src/host/containers.h"

namespace animkiln::detail {

std::shared_ptr<void> allocate_bytes(std::size_t size) {
  return {allocate(size, asset_alignment),
          [size](void* memory) { deallocate(memory, size, asset_alignment); },
          HookAllocator<std::byte>()};
}

OwnedBytes copy_bytes(std::span<const std::byte> bytes) {
  const std::shared_ptr<void> owner = allocate_bytes(bytes.size());
  auto* copy = static_cast<std::byte*>(owner.get());
  std::copy(bytes.begin(), bytes.end(), copy);
  return {{copy, bytes.size()}, owner};
}

}  // namespace animkiln::detail
