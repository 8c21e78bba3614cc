#include "cli/baking/watch.h"

#include <cstdlib>
#include <map>
#include <set>
#include <thread>

#include "cli/shell/command.h"
#include "cli/shell/log.h"
#include "cli/shell/text.h"
#include "importers/bake/interrupts.h"
#include "importers/io/fs_path.h"

namespace animkiln::cli {
namespace {

namespace fs = std::filesystem;
using importers::from_path;
using importers::to_path;
using Time = fs::file_time_type;

// Polling sees network drives, and editors that save by renaming, as it sees any other.
constexpr std::chrono::milliseconds poll_interval{100};
// The coarsest file systems keep times to two seconds.
constexpr std::chrono::seconds time_grain{2};

/// A folder's stamp is its listing alone: its time also changes when the bundle is written there.
struct Stamp {
  Time time;
  std::uintmax_t size = 0;
  std::set<fs::path> entries;
  bool operator==(const Stamp&) const = default;
};
using Stamps = std::map<std::string, Stamp>;

Stamp stamp_of(const std::string& name) {
  const fs::path path = to_path(name);
  std::error_code error;
  if (!fs::is_directory(path, error)) {
    return {fs::last_write_time(path, error), fs::file_size(path, error)};
  }
  Stamp stamp;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path entry_name = entry->path().filename();
    if (!from_path(entry_name).starts_with('.')) stamp.entries.insert(entry_name);
  }
  return stamp;
}

Stamps restamped(Stamps stamps) {
  for (auto& [path, stamp] : stamps) stamp = stamp_of(path);
  return stamps;
}

// How things stood when a bake began, so that a save during it is not missed. A path that is new to
// us and has changed since about then gets a stamp that nothing matches.
Stamps stamps_at_start(const BakeResult& result, const Stamps& known, Time start) {
  Stamps stamps;
  for (const auto* paths : {&result.files, &result.folders}) {
    for (const std::string& path : *paths) {
      std::error_code ignored;
      const Time changed = fs::last_write_time(to_path(path), ignored);
      const bool coarse = changed == std::chrono::floor<std::chrono::seconds>(changed);
      const bool unsure = changed >= start - (coarse ? time_grain : poll_interval / 10);
      stamps[path] = known.contains(path) ? known.at(path)
                     : unsure             ? Stamp{.size = 1}
                                          : stamp_of(path);
    }
  }
  return stamps;
}

/// An output's folder counts too: when it comes back, a bake that could not write will succeed.
enum class Presence { no_folder, no_file, file };
using Presences = std::map<std::string, Presence>;

Presences presences_of(const std::vector<std::string>& outputs) {
  Presences presences;
  for (const std::string& output : outputs) {
    std::error_code ignored;
    const fs::path path = to_path(output);
    presences[output] = fs::exists(path, ignored)                       ? Presence::file
                        : fs::exists(path.parent_path() / ".", ignored) ? Presence::no_file
                                                                        : Presence::no_folder;
  }
  return presences;
}

struct Snapshot {
  Stamps inputs;
  Presences outputs;
  bool operator==(const Snapshot&) const = default;
};

// Returns once the files differ from `baked` and have held still for one interval.
Snapshot wait_for_change(const Snapshot& baked, const std::vector<std::string>& outputs) {
  for (Snapshot last = baked;;) {
    std::this_thread::sleep_for(poll_interval);
    Snapshot now{restamped(last.inputs), presences_of(outputs)};
    if (now == last && now != baked) return now;
    last = std::move(now);
  }
}

}  // namespace

void watch(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
           const std::function<BakeResult()>& bake) {
  importers::handle_interrupts([](int) { std::_Exit(static_cast<int>(Exit::done)); });
  Snapshot known{.outputs = presences_of(outputs)};
  for (const std::string& input : inputs) known.inputs[input] = stamp_of(input);
  while (true) {
    const Time start = Time::clock::now();
    const BakeResult result = bake();
    log_info("watching " + count_of(result.files.size(), "file") + "; Ctrl-C stops");
    // After a bake that wrote the outputs, one that is deleted at once must still count as a
    // change.
    for (auto& [output, presence] : known.outputs) {
      if (result.bundle) presence = Presence::file;
    }
    known = wait_for_change({stamps_at_start(result, known.inputs, start), known.outputs}, outputs);
  }
}

}  // namespace animkiln::cli
