#include <animkiln/trails.h>

#include <bit>

#include "runtime/src/particles/ribbon.h"
#include "runtime/src/particles/stored.h"
#include "schemas/trail_generated.h"

namespace animkiln {

Result<Trail> Trail::from(const Asset& asset) {
  const auto root = detail::checked_root<schema::Trail>(asset, asset_kind);
  if (!root) return root.error();
  const schema::Trail& table = **root;
  if (!detail::all_within({table.lifetime(), table.rate(), table.width()}, 0) ||
      table.lifetime() == 0 || table.rate() == 0 ||
      !detail::is_moderate(detail::read_struct(table.color(), Color{}))) {
    return asset.error("has a lifetime, rate, width or colour out of range");
  }
  if (table.lifetime() * table.rate() > max_trail_points) return asset.error("has too many points");
  if (!detail::strings_fit(table.start_on()) || !detail::strings_fit(table.stop_on())) {
    return asset.error("names too many or too long events");
  }
  for (const Result<>& curve :
       {detail::check_life_curve(table.width_over_life(), ValueType::scalar),
        detail::check_life_curve(table.color_over_life(), ValueType::color)}) {
    if (!curve) return asset.error(curve.error().message);
  }
  return Trail(asset);
}

TrailDesc Trail::describe() const {
  const auto& table = detail::root<schema::Trail>(*this);
  TrailDesc desc{.lifetime = table.lifetime(),
                 .rate = table.rate(),
                 .width = table.width(),
                 .color = detail::read_struct(table.color(), Color{}),
                 .width_over_life = detail::read_life_curve(table.width_over_life()),
                 .color_over_life = detail::read_life_curve(table.color_over_life()),
                 .material = std::string(detail::to_view(table.material())),
                 .cosmetic = table.cosmetic(),
                 .during = std::string(detail::to_view(table.during()))};
  detail::read_strings(table.start_on(), desc.start_on);
  detail::read_strings(table.stop_on(), desc.stop_on);
  return desc;
}

detail::RibbonStyle detail::prepare_ribbon(const Trail& trail) {
  const auto& table = root<schema::Trail>(trail);
  RibbonStyle style{table.lifetime(),
                    table.rate(),
                    table.width(),
                    read_struct(table.color(), Color{}),
                    to_view(table.material()),
                    table.cosmetic()};
  style.look =
      look_table({view_curve(table.width_over_life()), view_curve(table.color_over_life())}, 1);
  read_strings(table.start_on(), style.start_on);
  read_strings(table.stop_on(), style.stop_on);
  style.during = to_view(table.during());
  return style;
}

EncodedAsset encode(const TrailDesc& desc) {
  flatbuffers::FlatBufferBuilder out;
  const auto width_curve = detail::write_life_curve(out, desc.width_over_life);
  const auto color_curve = detail::write_life_curve(out, desc.color_over_life);
  const auto material = out.CreateString(desc.material);
  const auto start_on = detail::write_strings(out, desc.start_on);
  const auto stop_on = detail::write_strings(out, desc.stop_on);
  const auto during = desc.during.empty() ? 0 : out.CreateString(desc.during);
  const auto color = std::bit_cast<schema::Color>(desc.color);
  const auto table =
      schema::CreateTrail(out, desc.lifetime, desc.rate, desc.width, &color, width_curve,
                          color_curve, material, start_on, stop_on, desc.cosmetic, during);
  return detail::finish_asset(out, table, Trail::asset_kind, desc.during.empty() ? 1 : 2);
}

}  // namespace animkiln
