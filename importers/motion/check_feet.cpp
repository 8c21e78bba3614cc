#include "importers/motion/check_feet.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "importers/check/checks.h"
#include "importers/motion/contacts.h"
#include "importers/motion/rotation.h"
#include "importers/process/anatomy.h"

namespace animkiln::importers {
namespace {

// In leg lengths, and in those a second.
constexpr double on_floor = 0.02, upright_pelvis = 0.6, slowest_slide = 0.1;
constexpr double longest_slide = 0.15, deepest_sink = 0.04;
// In seconds. A foot skims the floor as it lands and leaves.
constexpr double shortest_fault = 0.15;

struct Fault {
  double amount = 0;  ///< In metres.
  double time = 0;
};

/// Keeps the worst of the runs of samples in which something is wrong.
class WorstRun {
 public:
  void add(double time, double amount) {
    run_ = {amount, is_running_ ? run_.time : time};
    is_running_ = true;
    if (time - run_.time >= shortest_fault && run_.amount > worst_.amount) worst_ = run_;
  }
  void stop() { is_running_ = false; }
  /// The amount so far, or `otherwise` between runs.
  double current(double otherwise) const { return is_running_ ? run_.amount : otherwise; }
  const Fault& worst() const { return worst_; }

 private:
  Fault run_, worst_;
  bool is_running_ = false;
};

class FeetChecker {
 public:
  FeetChecker(const source::Model& model, const Body& body, const source::Clip& clip)
      : body_(body), paths_(trace_feet(model, body, clip)) {
    for (const FootPaths::Sample& sample : paths_.samples)
      floor_ = std::min(floor_, lowest(sample));
    // A capture's floor need not be its rest pose's.
    floor_ = std::clamp(floor_, -deepest_sink * body.leg_length, 0.1 * body.leg_length);
  }

  /// How far the body goes while it is on the floor and no heel or toe holds still.
  /// A clip that stays in place leaves travel to the game, so it cannot be judged.
  Fault slide() const {
    if (paths_.in_place) return {};
    WorstRun run;
    const std::vector<FootPaths::Sample>& samples = paths_.samples;
    for (std::size_t i = 1; i < samples.size(); ++i) {
      const FootPaths::Sample &before = samples[i - 1], &now = samples[i];
      const double interval = now.time - before.time;
      const double speed = glm::length(horizontal(now.pelvis - before.pelvis)) / interval;
      double least = HUGE_VAL;
      for (std::size_t foot = 0; foot < 2; ++foot) {
        least = std::min({least, glm::length(horizontal(now.toes[foot] - before.toes[foot])),
                          glm::length(horizontal(now.ankles[foot] - before.ankles[foot]))});
      }
      const double slowest = slowest_slide * body_.leg_length + speed / 4;
      const bool is_down = lowest(now) < std::max(floor_, 0.0) + on_floor * body_.leg_length;
      if (is_upright(now) && is_down && least > slowest * interval) {
        run.add(now.time, run.current(0) + least);
      } else {
        run.stop();
      }
    }
    return run.worst();
  }

  /// The depth that a foot stays below for a while.
  Fault sink() const {
    WorstRun run;
    for (const FootPaths::Sample& sample : paths_.samples) {
      const double depth = -lowest(sample);
      if (body_.is_grounded && is_upright(sample) && depth > deepest_sink * body_.leg_length) {
        run.add(sample.time, std::max(run.current(0), depth));
      } else {
        run.stop();
      }
    }
    return run.worst();
  }

 private:
  /// How far the lowest heel or toe is over the height at which it stands.
  double lowest(const FootPaths::Sample& sample) const {
    double height = HUGE_VAL;
    for (const Side side : both_sides) {
      const auto foot = static_cast<std::size_t>(side);
      height =
          std::min({height, sample.toes[foot].y, sample.ankles[foot].y - body_.heel_lift(side)});
    }
    return height - body_.toe_height;
  }

  bool is_upright(const FootPaths::Sample& sample) const {
    const glm::dvec3 over_feet = sample.pelvis - (sample.ankles[0] + sample.ankles[1]) / 2.0;
    return over_feet.y >
           std::max(upright_pelvis * body_.leg_length, glm::length(horizontal(over_feet)));
  }

  const Body& body_;
  FootPaths paths_;
  double floor_ = HUGE_VAL;
};

}  // namespace

void check_feet(const source::Model& model, Diagnostics& diagnostics) {
  const std::optional<source::Humanoid> roles = roles_of(model);
  if (!roles) return;
  const Body body = make_body(model, *roles);
  for (const source::Clip& clip : model.clips) {
    if (clip.additive) continue;
    const FeetChecker checker(model, body, clip);
    const Place place = place_in(clip.file.empty() ? model.file : clip.file, "clip", clip.name);
    const char* hint =
        clip.file.empty() || clip.file == model.file
            ? "Fix it in the source, or --allow this if it is meant."
            : R"(If it was made for another body, bind it with "retarget": true, which plants the feet.)";
    if (const Fault slide = checker.slide(); slide.amount > longest_slide * body.leg_length) {
      diagnostics.warning("foot-slide", place,
                          fmt::format("from {:.2f} s, its feet slide {:.0f} mm over the floor",
                                      slide.time, 1000 * slide.amount),
                          hint);
    }
    if (const Fault sink = checker.sink(); sink.amount > 0) {
      diagnostics.warning("foot-sink", place,
                          fmt::format("from {:.2f} s, a foot sinks {:.0f} mm into the floor",
                                      sink.time, 1000 * sink.amount),
                          hint);
    }
  }
}

}  // namespace animkiln::importers
