#pragma once

#include <animkiln/result.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace animkiln::importers {

/// Whether a file must reach the disk before it takes the old one's place.
enum class Durability { cached, synced };

/// Writes beside the target and renames, so that the path holds the old file or the new one, whole,
/// whatever fails and whoever else writes it. A link is followed, and a device is written directly.
/// On Windows, a file that is in use is missing for an instant: see `rename_in_two_steps`.
Result<> write_file(const std::string& path, std::span<const std::byte> bytes,
                    Durability durability = Durability::synced);

inline Result<> write_file(const std::string& path, std::string_view text) {
  return write_file(path, std::as_bytes(std::span(text)));
}

/// The error that `write_file` would give for the path's sake, so that it can come before the work.
Result<> check_writable(const std::string& path);

/// Leaves a file that holds this text already untouched, so that nothing is built again for it.
Result<> write_if_changed(const std::string& path, std::string_view text);

/// A path made absolute and free of links, which need not exist.
std::string file_identity(const std::string& path);

/// Whether two paths lead to one file, or would once it is written.
bool same_file(const std::string& first, const std::string& second);

}  // namespace animkiln::importers
