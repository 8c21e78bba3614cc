#include "importers/bake/rename_over.h"

#include <tuple>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

namespace animkiln::importers {

namespace fs = std::filesystem;

std::error_code rename_in_two_steps(const fs::path& from, const fs::path& to, const fs::path& aside,
                                    const Rename& rename) {
  if (const std::error_code error = rename(to, aside)) return error;
  const std::error_code error = rename(from, to);
  if (error) std::ignore = rename(aside, to);  // The first error is the one to tell.
  return error;
}

#ifdef _WIN32

namespace {

std::error_code move_file(const fs::path& from, const fs::path& to) {
  if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return {};
  return {static_cast<int>(GetLastError()), std::system_category()};
}

/// `DeleteFileW` refuses a mapped file. This one goes when its last reader closes it.
void delete_when_closed(const fs::path& path) {
  const HANDLE file =
      CreateFileW(path.c_str(), DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
}

}  // namespace

std::error_code rename_over(const fs::path& from, const fs::path& to) {
  std::error_code error = move_file(from, to);
  // A read-only file is refused with the same error, and must stay as it is.
  const DWORD attributes = GetFileAttributesW(to.c_str());
  const bool in_use =
      error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION;
  if (!in_use || (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) != 0)
    return error;

  const fs::path aside = fs::path(from).replace_extension(".old");
  error = rename_in_two_steps(from, to, aside, move_file);
  if (!error) delete_when_closed(aside);
  return error;
}

#else

std::error_code rename_over(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  return error;
}

#endif

}  // namespace animkiln::importers
