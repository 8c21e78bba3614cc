#include "importers/bake/write_file.h"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <fstream>

#include "importers/bake/interrupts.h"
#include "importers/bake/rename_over.h"
#include "importers/io/fs_path.h"

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

namespace animkiln::importers {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
std::FILE* open_file(const fs::path& path, bool is_new) {
  return _wfopen(path.c_str(), is_new ? L"wbx" : L"wb");
}
bool sync(std::FILE* file) { return _commit(_fileno(file)) == 0; }
#else
std::FILE* open_file(const fs::path& path, bool is_new) {
  return std::fopen(path.c_str(), is_new ? "wbx" : "wb");
}
// Some file systems cannot sync, which is no reason to refuse them.
bool sync(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }
#endif

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_and_close(std::FILE* file, std::span<const std::byte> bytes,
                                Durability durability) {
  if (file == nullptr) return last_error();
  const bool written =
      (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size()) &&
      std::fflush(file) == 0 && (durability == Durability::cached || sync(file));
  const std::error_code error = written ? std::error_code() : last_error();
  return std::fclose(file) == 0 || error ? error : last_error();
}

/// Creates a file of a new name beside `target`. Null if it cannot, with the cause in `errno`.
std::FILE* open_temporary(const fs::path& target, fs::path& temporary) {
  static std::atomic<unsigned> serial;
  const std::string prefix = ".animkiln-" + std::to_string(getpid()) + '-';
  std::FILE* file = nullptr;
  do {
    temporary = target.parent_path() / (prefix + std::to_string(serial++) + ".tmp");
    file = open_file(temporary, true);
  } while (file == nullptr && errno == EEXIST);
  return file;
}

std::error_code replace(const fs::path& target, std::span<const std::byte> bytes,
                        Durability durability) {
  const InterruptGuard guard;
  fs::path temporary;
  std::error_code error = write_and_close(open_temporary(target, temporary), bytes, durability);
  if (!error) error = rename_over(temporary, target);
  if (std::error_code ignored; error) fs::remove(temporary, ignored);
  return error;
}

/// Permissions alone do not tell of read-only disks, access lists or network shares.
std::error_code try_writing_beside(const fs::path& target) {
  const InterruptGuard guard;
  fs::path temporary;
  const std::error_code error =
      write_and_close(open_temporary(target, temporary), {}, Durability::cached);
  std::error_code ignored;
  fs::remove(temporary, ignored);
  return error;
}

Result<> to_result(const std::string& path, std::error_code error) {
  if (!error) return {};
  const bool no_folder = error == std::errc::no_such_file_or_directory;
  return Error{
      path + ": cannot be written: " + (no_folder ? "its folder does not exist" : error.message())};
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(to_path(path), error), error);
  return error ? to_path(path) : result;
}

}  // namespace

Result<> write_file(const std::string& path, std::span<const std::byte> bytes,
                    Durability durability) {
  std::error_code error;
  const fs::file_status status = fs::status(to_path(path), error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    error = write_and_close(open_file(to_path(path), false), bytes, Durability::cached);
  } else {
    error = replace(resolved(path), bytes, durability);
  }
  return to_result(path, error);
}

Result<> check_writable(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(to_path(path), error);
  if (fs::is_directory(status)) {
    error = std::make_error_code(std::errc::is_a_directory);
  } else if (fs::is_regular_file(status) || status.type() == fs::file_type::not_found) {
    error = try_writing_beside(resolved(path));
  }
  return to_result(path, error);
}

Result<> write_if_changed(const std::string& path, std::string_view text) {
  std::error_code error;
  if (fs::file_size(to_path(path), error) == text.size()) {
    std::string held(text.size(), '\0');
    std::ifstream file(to_path(path), std::ios::binary);
    if (file.read(held.data(), std::ssize(held)) && held == text) return {};
  }
  return write_file(path, text);
}

std::string file_identity(const std::string& path) { return from_path(resolved(path)); }

bool same_file(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return fs::equivalent(to_path(first), to_path(second), ignored) ||
         resolved(first) == resolved(second);
}

}  // namespace animkiln::importers
