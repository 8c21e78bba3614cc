#include <animkiln/trails.h>

#include "importers/definitions/effect_values.h"
#include "importers/definitions/sections.h"

namespace animkiln::importers::definitions {
namespace {

TrailDesc read_trail(Context& context, const Field& entry) {
  Object object(entry);
  TrailDesc trail;
  trail.lifetime = object["lifetime"].number(trail.lifetime, effect_length);
  trail.rate = object["rate"].number(trail.rate, effect_length);
  if (trail.lifetime * trail.rate > max_trail_points) {
    entry.error("out-of-range",
                fmt::format("this trail has {:.0f} points, and the limit is {}",
                            trail.lifetime * trail.rate, max_trail_points),
                R"(Lower its "rate" or its "lifetime".)");
  }
  trail.width = object["width"].real(trail.width, effect_amount);
  trail.color = read_effect_color(object["color"], trail.color);
  trail.width_over_life = read_life_curve(context, object["width_over_life"], ValueType::scalar);
  trail.color_over_life = read_life_curve(context, object["color_over_life"], ValueType::color);
  trail.material = object["material"].text();
  trail.start_on = read_event_names(object["start_on"]);
  trail.stop_on = read_event_names(object["stop_on"]);
  trail.cosmetic = object["cosmetic"].flag();
  trail.during = context.resolve_window(object["during"]);
  return trail;
}

}  // namespace

Section trails_section() { return make_section<read_trail>("trails", "trail"); }

}  // namespace animkiln::importers::definitions
