#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <map>
#include <stdexcept>

#include "importers/process/prepare_model.h"
#include "tests/bench/peer.h"

namespace animkiln::bench {
namespace {

constexpr const char* usage = R"(usage: animkiln-bench [MODEL] [OPTION...]
Times each workload in turn with its baseline, and with ozz-animation and ACL if built with them.

  --animations FILE...  more clips for the model, as in `animkiln bake`
  --scale K             multiplies the model's lengths
  --only NAME,NAME      runs just these workloads
  --seconds S           how long to time each (1)
  --json                prints the results as JSON
  --list                prints the workloads' names
)";

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Make = std::function<Workload(const Subject&)>;

struct Entry {
  Make make;
  ClipCodec codec;
};

std::map<std::string, Entry>& workloads() {
  static std::map<std::string, Entry> all;
  return all;
}

struct Options {
  std::string model = ANIMKILN_SAMPLE_MODEL;
  std::vector<std::string> animations;
  std::vector<std::string> only;
  double scale = 1;
  double seconds = 1;
  bool json = false;
};

std::vector<std::string> workload_names(const std::string& list) {
  std::vector<std::string> names;
  for (std::size_t start = 0; start <= list.size(); start += names.back().size() + 1) {
    names.push_back(list.substr(start, list.find(',', start) - start));
    if (!workloads().contains(names.back()))
      throw UsageError("no workload is called " + names.back());
  }
  return names;
}

Options parse(const std::vector<std::string>& words) {
  Options options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto has_value = [&] { return i + 1 < words.size() && !words[i + 1].starts_with("--"); };
    const auto number = [&] {
      char* end = nullptr;
      const double value = has_value() ? std::strtod(words[++i].c_str(), &end) : -1;
      if (!(value >= 0) || *end != '\0') throw UsageError(word + " needs a number");
      return value;
    };
    if (word == "--json") {
      options.json = true;
    } else if (word == "--animations") {
      while (has_value()) options.animations.push_back(words[++i]);
    } else if (word == "--only" && has_value()) {
      options.only = workload_names(words[++i]);
    } else if (word == "--scale") {
      options.scale = number();
    } else if (word == "--seconds") {
      options.seconds = number();
    } else if (word.starts_with('-')) {
      throw UsageError("cannot use " + word);
    } else {
      options.model = word;
    }
  }
  return options;
}

Subject read_subject(const Options& options) {
  importers::ModelRequest request;
  request.name = "model";
  request.file.value = options.model;
  request.scale.value = options.scale;
  for (const std::string& file : options.animations) request.animations.push_back({{file}});
  importers::InputFiles files;
  importers::Diagnostics diagnostics;
  std::optional<importers::PreparedModel> prepared = prepare_model(request, files, diagnostics);
  if (prepared) return make_subject(std::move(prepared->model), ClipCodec::compact);
  std::string message;
  for (const Diagnostic& diagnostic : diagnostics.all()) message += to_string(diagnostic) + '\n';
  throw std::runtime_error(message);
}

double now(bool by_wall_clock) {
  timespec time{};
  clock_gettime(by_wall_clock ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

/// For ours, the baseline, ozz and ACL; 0 for a side that is not there.
using Figures = std::array<double, 4>;

/// Median nanoseconds an item.
Figures race(const Workload& workload, double seconds) {
  constexpr double turn_seconds = 0.002;
  const std::array sides{&workload.ours, &workload.baseline, &workload.ozz, &workload.acl};
  const auto seconds_for = [&](std::size_t side, std::size_t calls) {
    const double start = now(workload.by_wall_clock);
    for (std::size_t call = 0; call < calls; ++call) (*sides[side])();
    return now(workload.by_wall_clock) - start;
  };
  std::array<std::vector<double>, sides.size()> times;
  for (double spent = 0; spent < seconds || times[0].size() < (seconds > 0 ? 5 : 1);) {
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (!*sides[side]) continue;
      // The first call of a turn wins the caches back from the other sides.
      const double warm_up = seconds_for(side, 1);
      const auto calls = static_cast<std::size_t>(turn_seconds / (warm_up + 1e-7)) + 1;
      const double taken = seconds_for(side, calls);
      times[side].push_back(taken * 1e9 / static_cast<double>(calls) / workload.items);
      spent += warm_up + taken;
    }
  }
  Figures medians{};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    std::sort(times[side].begin(), times[side].end());
    if (!times[side].empty()) medians[side] = times[side][times[side].size() / 2];
  }
  return medians;
}

std::string as_json(const std::string& name, const char* unit, const Figures& figures) {
  constexpr const char* prefixes[] = {"", "baseline_", "ozz_", "acl_"};
  std::string text = fmt::format(R"({{"name":"{}")", name);
  for (std::size_t side = 0; side < figures.size(); ++side) {
    if (side == 0 || figures[side] > 0)
      text += fmt::format(R"(,"{}{}":{:.3f})", prefixes[side], unit, figures[side]);
  }
  return text + '}';
}

void print_row(const std::string& name, const Figures& figures, const std::string& remark) {
  const auto other = [&](double figure) {
    return figure > 0 ? fmt::format("{:11.1f} {:6.2f}x", figure, figure / figures[0])
                      : std::string(19, ' ');
  };
  fmt::print("{:24}{:12.1f} {} {} {}  {}\n", name, figures[0], other(figures[2]), other(figures[3]),
             other(figures[1]), remark);
  std::fflush(stdout);
}

Figures clip_bytes(const Subject& subject) {
  Figures bytes{};
  for (const Clip& clip : subject.clips) bytes[0] += static_cast<double>(clip.stored_size());
  if (const auto peer = ozz_peer(subject)) bytes[2] = static_cast<double>(peer->clip_bytes());
  if (const auto peer = acl_peer(subject)) bytes[3] = static_cast<double>(peer->clip_bytes());
  return bytes;
}

void run(const Options& options) {
  const Subject compact = read_subject(options);
  std::optional<Subject> fast;
  const auto subject_for = [&](ClipCodec codec) -> const Subject& {
    if (codec == ClipCodec::compact) return compact;
    return fast ? *fast : fast.emplace(make_subject(*compact.source, codec));
  };
  if (!options.json) {
    fmt::print("{}: {} joints, {} clips. Nanoseconds, and how many times ours the others take.\n\n",
               options.model, compact.model.joint_count(), compact.clips.size());
    fmt::print("{:24}{:>12}{:>12}{:>20}{:>20}{:8}  per\n", "", "animkiln", "ozz", "ACL", "baseline",
               "");
  }
  std::vector<std::string> results, sizes;
  for (const auto& [name, entry] : workloads()) {
    if (!options.only.empty() && std::count(options.only.begin(), options.only.end(), name) == 0)
      continue;
    if (!entry.make) {
      const Figures bytes = clip_bytes(subject_for(entry.codec));
      sizes.push_back(as_json(name, "bytes", bytes));
      if (!options.json) print_row(name, bytes, "bytes of the clips that move");
      continue;
    }
    const Workload workload = entry.make(subject_for(entry.codec));
    if (!workload.ours) continue;
    const Figures ns = race(workload, options.seconds);
    results.push_back(as_json(name, "ns", ns));
    if (!options.json) print_row(name, ns, workload.unit + "; baseline: " + workload.baseline_is);
  }
  if (!options.json) return;
  fmt::print("{{\"results\":[{}],\"sizes\":[{}]}}\n", fmt::join(results, ","),
             fmt::join(sizes, ","));
}

/// Nothing is timed in these.
const WithEachCodec size("size", nullptr);

}  // namespace

Registration::Registration(std::string name, Make make, ClipCodec codec) {
  workloads().emplace(std::move(name), Entry{std::move(make), codec});
}

}  // namespace animkiln::bench

int main(int argc, char** argv) {
  using namespace animkiln::bench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  try {
    if (std::count(words.begin(), words.end(), "--help") > 0) {
      fmt::print("{}", usage);
    } else if (std::count(words.begin(), words.end(), "--list") > 0) {
      for (const auto& workload : workloads()) fmt::print("{}\n", workload.first);
    } else {
      run(parse(words));
    }
  } catch (const UsageError& error) {
    fmt::print(stderr, "animkiln-bench: {}\n{}", error.what(), usage);
    return 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "animkiln-bench: {}\n", error.what());
    return 1;
  }
}
