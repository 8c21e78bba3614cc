#include "runtime/src/assets/verify.h"

#include <animkiln/blend.h>
#include <animkiln/clip.h>
#include <animkiln/controller.h>
#include <animkiln/curve.h>
#include <animkiln/flipbook.h>
#include <animkiln/image.h>
#include <animkiln/matcher.h>
#include <animkiln/mesh.h>
#include <animkiln/model.h>
#include <animkiln/particle_effect.h>
#include <animkiln/property_clip.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>
#include <animkiln/spline.h>
#include <animkiln/trails.h>

#include "runtime/src/bundle/directory.h"

namespace animkiln {
namespace {

struct Kind {
  AssetKind kind;
  Result<> (*check)(const Asset&);
};

template <class View>
constexpr Kind kind_of() {
  return {View::asset_kind, [](const Asset& asset) -> Result<> {
            const Result<View> view = View::from(asset);
            return view ? Result<>() : view.error();
          }};
}

constexpr Kind kinds[] = {
    kind_of<Blend>(),          kind_of<Clip>(),         kind_of<Controller>(),
    kind_of<Curve>(),          kind_of<Flipbook>(),     kind_of<Mesh>(),
    kind_of<Model>(),          kind_of<PropertyClip>(), kind_of<Scene>(),
    kind_of<Sequence>(),       kind_of<Spline>(),       kind_of<Trail>(),
    kind_of<ParticleEffect>(), kind_of<Matcher>(),      kind_of<EncodedImage>(),
};

}  // namespace

Result<> detail::check_assets(const Bundle& bundle) {
  for (std::size_t index = 0; index < BundleAccess::asset_count(bundle); ++index) {
    const Asset asset = BundleAccess::asset(bundle, index);
    for (const Kind& kind : kinds) {
      if (kind.kind != asset.kind()) continue;
      if (Result<> checked = kind.check(asset); !checked) return checked;
    }
  }
  return {};
}

Result<> Bundle::verify() const {
  if (!detail::BundleAccess::has_valid_hash(*this)) {
    return Error{label() + ": is damaged: its content hash does not match; bake it again"};
  }
  return detail::check_assets(*this);
}

}  // namespace animkiln
