#include "cli/baking/watch.h"

#include <atomic>
#include <csignal>
#include <map>
#include <set>
#include <thread>

#include "cli/shell/log.h"
#include "cli/shell/text.h"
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

std::atomic<bool> interrupted;

// A second interrupt ends the program at once, also in the middle of a bake.
void on_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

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

// Returns once the paths differ from `baked` and have held still for one interval.
Stamps wait_for_change(const Stamps& baked) {
  Stamps last = baked;
  while (!interrupted) {
    std::this_thread::sleep_for(poll_interval);
    Stamps now = restamped(last);
    if (now == last && now != baked) break;
    last = std::move(now);
  }
  return last;
}

class TemporaryCache {
 public:
  explicit TemporaryCache(BakeOptions& options) {
    std::error_code error;
    const auto now = static_cast<long long>(Time::clock::now().time_since_epoch().count());
    const fs::path folder = fs::temp_directory_path(error) / ("animkiln" + std::to_string(now));
    if (!options.cache.empty() || error || !fs::create_directory(folder, error)) return;
    fs::permissions(folder, fs::perms::owner_all, error);
    folder_ = folder;
    options.cache = from_path(folder);
  }
  TemporaryCache(const TemporaryCache&) = delete;
  TemporaryCache& operator=(const TemporaryCache&) = delete;
  ~TemporaryCache() {
    if (std::error_code ignored; !folder_.empty()) fs::remove_all(folder_, ignored);
  }

 private:
  fs::path folder_;
};

}  // namespace

void watch(BakeOptions& options, const std::function<BakeResult()>& bake) {
  const TemporaryCache cache(options);
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  Stamps known;
  for (const std::string& input : options.inputs) known[input] = stamp_of(input);
  while (!interrupted) {
    const Time start = Time::clock::now();
    const BakeResult result = bake();
    log_info("watching " + count_of(result.files.size(), "file") + "; Ctrl-C stops");
    known = wait_for_change(stamps_at_start(result, known, start));
  }
}

}  // namespace animkiln::cli
