#pragma once

#include <animkiln/bundle.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace animkiln::source {
struct Model;
}

namespace animkiln::bench {

/// One comparison. Its sides are timed in turn, over and over, and each reports its median.
struct Workload {
  std::string unit;            ///< What one of `items` is, such as "character".
  double items = 1;            ///< How many one call of a side handles.
  std::function<void()> ours;  ///< Empty if the subject does not suit the workload.
  std::string baseline_is;     ///< A few words on what the baseline does.
  std::function<void()> baseline;
  std::function<void()> ozz;  ///< These two may be empty.
  std::function<void()> acl;
  /// Whether threads are the subject. If not, only the calling thread's processor time counts.
  bool by_wall_clock = false;
};

/// What the workloads are given: the benchmark's model, baked with default settings.
struct Subject {
  Bundle bundle;
  Model model;
  std::vector<Clip> clips;  ///< Those that last for some time.
  std::shared_ptr<const source::Model> source;
  ClipCodec codec{};
};

/// Bakes a model. For a workload that needs a variation of the subject.
Subject make_subject(source::Model model, ClipCodec codec, std::size_t threads = 0);

/// Registers a workload, from a constant at namespace scope. It is made only if it is to be run,
/// and is dropped before the next; `make` throws `std::runtime_error` if its sides disagree.
struct Registration {
  Registration(std::string name, std::function<Workload(const Subject&)> make,
               ClipCodec codec = ClipCodec::compact);
};

/// Registers a workload, and as `NAME_fast` the same with the fast codec.
struct WithEachCodec {
  WithEachCodec(const std::string& name, const std::function<Workload(const Subject&)>& make)
      : compact(name, make), fast(name + "_fast", make, ClipCodec::fast) {}

  Registration compact;
  Registration fast;
};

}  // namespace animkiln::bench
