#include <animkiln/asset.h>

namespace animkiln {

// By their tags, so that naming a kind in an error links none of its code.
std::string_view kind_name(AssetKind kind) {
  struct Row {
    AssetKind kind;
    std::string_view name;
  };
  static constexpr Row rows[] = {
      {make_asset_kind("BLND"), "blend"},           {make_asset_kind("CLIP"), "clip"},
      {make_asset_kind("CTRL"), "controller"},      {make_asset_kind("CURV"), "curve"},
      {make_asset_kind("FLIP"), "flipbook"},        {make_asset_kind("MESH"), "mesh"},
      {make_asset_kind("MODL"), "model"},           {make_asset_kind("PCLP"), "property clip"},
      {make_asset_kind("SCEN"), "scene"},           {make_asset_kind("SEQU"), "sequence"},
      {make_asset_kind("SPLN"), "spline"},          {make_asset_kind("TRAL"), "trail"},
      {make_asset_kind("PRTC"), "particle effect"}, {make_asset_kind("MTCH"), "matcher"},
      {make_asset_kind("IMAG"), "image"},
  };
  for (const Row& row : rows) {
    if (row.kind == kind) return row.name;
  }
  return "asset";
}

}  // namespace animkiln
