#include "runtime/src/bundle/mapped_file.h"

#include <animkiln/limits.h>

#include <algorithm>
#include <cstdint>
#include <system_error>
#include <utility>

#include "runtime/src/host/containers.h"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace animkiln::detail {
namespace {

#ifdef _WIN32

Error system_error(const char* what) {
  return {what + std::system_category().message(static_cast<int>(GetLastError()))};
}

class File {
 public:
  ~File() {
    if (handle_ != INVALID_HANDLE_VALUE) CloseHandle(handle_);
  }

  /// Gives the file's size.
  Result<std::uint64_t> open(const String& path) {
    Vector<wchar_t> wide(path.size() + 1);
    MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
    const DWORD attributes = GetFileAttributesW(wide.data());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
      return Error{"is a folder"};
    }
    // FILE_SHARE_DELETE lets a bake rename the file aside while it is open.
    handle_ = CreateFileW(wide.data(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                          OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    LARGE_INTEGER size;
    if (handle_ == INVALID_HANDLE_VALUE || GetFileSizeEx(handle_, &size) == 0) {
      return system_error("cannot be opened: ");
    }
    return static_cast<std::uint64_t>(size.QuadPart);
  }

  /// The view takes the handle along. Without one open, Windows may delete a file that a bake has
  /// replaced from under its view.
  std::shared_ptr<const void> map(std::size_t /*size*/) {
    const HANDLE mapping = CreateFileMappingW(handle_, nullptr, PAGE_READONLY, 0, 0, nullptr);
    if (mapping == nullptr) return nullptr;
    const void* view = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
    CloseHandle(mapping);
    if (view == nullptr) return nullptr;
    return {view,
            [file = std::exchange(handle_, INVALID_HANDLE_VALUE)](const void* address) {
              UnmapViewOfFile(address);
              CloseHandle(file);
            },
            HookAllocator<std::byte>()};
  }

  /// Gives the bytes read: 0 at the end, and less on failure.
  std::ptrdiff_t read(std::span<std::byte> into) const {
    DWORD got = 0;
    const BOOL ok = ReadFile(handle_, into.data(), static_cast<DWORD>(into.size()), &got, nullptr);
    return ok != 0 ? static_cast<std::ptrdiff_t>(got) : -1;
  }

 private:
  HANDLE handle_ = INVALID_HANDLE_VALUE;
};

#else

Error system_error(const char* what) { return {what + std::generic_category().message(errno)}; }

class File {
 public:
  ~File() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  /// Gives the file's size.
  Result<std::uint64_t> open(const String& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status{};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
      return system_error("cannot be opened: ");
    }
    if (S_ISDIR(status.st_mode)) return Error{"is a folder"};
    if (!S_ISREG(status.st_mode)) return Error{"is no ordinary file"};
    return static_cast<std::uint64_t>(status.st_size);
  }

  std::shared_ptr<const void> map(std::size_t size) const {
    void* view = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (view == MAP_FAILED) return nullptr;
    return {view, [size](void* address) { munmap(address, size); }, HookAllocator<std::byte>()};
  }

  /// Gives the bytes read: 0 at the end, and less on failure.
  std::ptrdiff_t read(std::span<std::byte> into) const {
    std::ptrdiff_t got = 0;
    do {
      got = ::read(descriptor_, into.data(), into.size());
    } while (got < 0 && errno == EINTR);
    return got;
  }

 private:
  int descriptor_ = -1;
};

#endif

Result<std::size_t> open_bundle_file(File& file, std::string_view path) {
  const Result<std::uint64_t> size = file.open(String(path));
  if (!size) return size.error();
  if (*size > max_bundle_bytes) return Error{"is larger than the 2 GiB that a bundle can be"};
  return static_cast<std::size_t>(*size);
}

}  // namespace

Result<OwnedBytes> map_file(std::string_view path) {
  File file;
  const Result<std::size_t> size = open_bundle_file(file, path);
  if (!size) return size.error();
  if (*size == 0) return OwnedBytes{};
  const std::shared_ptr<const void> view = file.map(*size);
  if (view == nullptr) return system_error("cannot be mapped: ");
  return OwnedBytes{{static_cast<const std::byte*>(view.get()), *size}, view};
}

Result<OwnedBytes> read_file(std::string_view path) {
  File file;
  const Result<std::size_t> size = open_bundle_file(file, path);
  if (!size) return size.error();
  const std::shared_ptr<void> owner = allocate_bytes(*size);
  const std::span buffer(static_cast<std::byte*>(owner.get()), *size);
  std::span<std::byte> rest = buffer;
  while (!rest.empty()) {
    const std::ptrdiff_t got = file.read(rest);
    if (got < 0) return system_error("cannot be read: ");
    if (got == 0) break;
    rest = rest.subspan(static_cast<std::size_t>(got));
  }
  return OwnedBytes{buffer.first(*size - rest.size()), owner};
}

}  // namespace animkiln::detail
