#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <stdexcept>

#include "importers/process/prepare_model.h"
#include "tests/bench/bench.h"

namespace animkiln::bench {
namespace {

constexpr const char* usage = R"(usage: animkiln-bench [MODEL] [OPTION...]
Times each workload in turn with its baseline, and with ozz-animation if built with it.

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

std::map<std::string, Make>& workloads() {
  static std::map<std::string, Make> all;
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
  if (prepared) return make_subject(std::move(prepared->model));
  std::string message;
  for (const Diagnostic& diagnostic : diagnostics.all()) message += to_string(diagnostic) + '\n';
  throw std::runtime_error(message);
}

double seconds_for(const std::function<void()>& side, std::size_t calls) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t call = 0; call < calls; ++call) side();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Median nanoseconds an item, for ours, the baseline and ozz; 0 for a side that is not there.
std::array<double, 3> race(const Workload& workload, double seconds) {
  constexpr double turn_seconds = 0.002;
  const std::function<void()>* sides[] = {&workload.ours, &workload.baseline, &workload.ozz};
  std::vector<double> times[3];
  for (double spent = 0; spent < seconds || times[0].size() < (seconds > 0 ? 5 : 1);) {
    for (std::size_t side = 0; side < 3; ++side) {
      if (!*sides[side]) continue;
      // The first call of a turn wins the caches back from the other sides.
      const double warm_up = seconds_for(*sides[side], 1);
      const auto calls = static_cast<std::size_t>(turn_seconds / (warm_up + 1e-7)) + 1;
      const double taken = seconds_for(*sides[side], calls);
      times[side].push_back(taken * 1e9 / static_cast<double>(calls) / workload.items);
      spent += warm_up + taken;
    }
  }
  std::array<double, 3> medians{};
  for (std::size_t side = 0; side < 3; ++side) {
    std::sort(times[side].begin(), times[side].end());
    if (!times[side].empty()) medians[side] = times[side][times[side].size() / 2];
  }
  return medians;
}

std::string as_json(const std::string& name, const std::array<double, 3>& ns) {
  std::string text = fmt::format(R"({{"name":"{}","ns":{:.3f})", name, ns[0]);
  if (ns[1] > 0) text += fmt::format(R"(,"baseline_ns":{:.3f})", ns[1]);
  if (ns[2] > 0) text += fmt::format(R"(,"ozz_ns":{:.3f})", ns[2]);
  return text + '}';
}

void print_row(const std::string& name, const Workload& workload, const std::array<double, 3>& ns) {
  const auto other = [&](double time) {
    return time > 0 ? fmt::format("{:12.2f} {:6.2f}x", time, time / ns[0]) : std::string(20, ' ');
  };
  fmt::print("{:24}{:12.2f} {} {}  {}; baseline: {}\n", name, ns[0], other(ns[2]), other(ns[1]),
             workload.unit, workload.baseline_is);
  std::fflush(stdout);
}

void run(const Options& options) {
  const Subject subject = read_subject(options);
  if (!options.json) {
    fmt::print("{}: {} joints, {} clips. Nanoseconds, and how many times ours the others take.\n\n",
               options.model, subject.model.joint_count(), subject.clips.size());
    fmt::print("{:24}{:>12} {:>12}{:8} {:>12}{:8}  per\n", "", "animkiln", "ozz", "", "baseline",
               "");
  }
  std::string results;
  for (const auto& [name, make] : workloads()) {
    if (!options.only.empty() && std::count(options.only.begin(), options.only.end(), name) == 0)
      continue;
    const Workload workload = make(subject);
    if (!workload.ours) continue;
    const std::array<double, 3> ns = race(workload, options.seconds);
    results.append(results.empty() ? "" : ",").append(as_json(name, ns));
    if (!options.json) print_row(name, workload, ns);
  }
  if (options.json) fmt::print("{{\"results\":[{}]}}\n", results);
}

}  // namespace

Registration::Registration(std::string name, Make make) {
  workloads().emplace(std::move(name), std::move(make));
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
