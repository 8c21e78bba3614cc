#include "runtime/src/bundle/asset_kinds.h"

#include <animkiln/blend.h>
#include <animkiln/clip.h>
#include <animkiln/controller.h>
#include <animkiln/curve.h>
#include <animkiln/flipbook.h>
#include <animkiln/mesh.h>
#include <animkiln/model.h>
#include <animkiln/particle_effect.h>
#include <animkiln/property_clip.h>
#include <animkiln/scene.h>
#include <animkiln/sequence.h>
#include <animkiln/spline.h>
#include <animkiln/trails.h>

namespace animkiln {
namespace {

struct Kind {
  AssetKind kind;
  std::string_view name;
  Result<> (*check)(const Asset&);
};

template <class View>
constexpr Kind kind_of(std::string_view name) {
  return {View::asset_kind, name, [](const Asset& asset) -> Result<> {
            const Result<View> view = View::from(asset);
            return view ? Result<>() : view.error();
          }};
}

constexpr Kind kinds[] = {
    kind_of<Blend>("blend"),
    kind_of<Clip>("clip"),
    kind_of<Controller>("controller"),
    kind_of<Curve>("curve"),
    kind_of<Flipbook>("flipbook"),
    kind_of<Mesh>("mesh"),
    kind_of<Model>("model"),
    kind_of<PropertyClip>("property clip"),
    kind_of<Scene>("scene"),
    kind_of<Sequence>("sequence"),
    kind_of<Spline>("spline"),
    kind_of<Trail>("trail"),
    kind_of<ParticleEffect>("particle effect"),
};

const Kind* find_kind(AssetKind wanted) {
  for (const Kind& kind : kinds) {
    if (kind.kind == wanted) return &kind;
  }
  return nullptr;
}

}  // namespace

std::string_view kind_name(AssetKind kind) {
  const Kind* known = find_kind(kind);
  return known != nullptr ? known->name : "asset";
}

Result<> detail::check_asset(const Asset& asset) {
  const Kind* known = find_kind(asset.kind());
  return known != nullptr ? known->check(asset) : Result<>();
}

}  // namespace animkiln
