#include <animkiln/bundle.h>
#include <animkiln/controller.h>
#include <animkiln/mesh.h>
#include <animkiln/property_clip.h>
#include <doctest/doctest.h>

#include "runtime/src/bundle/flat.h"
#include "schemas/controller_generated.h"
#include "schemas/mesh_generated.h"
#include "schemas/model_generated.h"
#include "schemas/property_clip_generated.h"

namespace animkiln::test {
namespace {

/// Writes lists that hold one long table a hundred times, as no bake would.
struct Sharing {
  flatbuffers::FlatBufferBuilder out;
  flatbuffers::Offset<flatbuffers::String> name = out.CreateString(std::string(1000, 'x'));

  template <class Item>
  auto many(flatbuffers::Offset<Item> item) {
    return out.CreateVector(std::vector(100, item));
  }

  template <class Table>
  void check_refused(flatbuffers::Offset<Table> table, AssetKind kind) {
    BundleBuilder builder;
    builder.add("it", detail::finish_asset(out, table, kind));
    const Result<Bundle> bundle = builder.finish();
    REQUIRE_FALSE(bundle.ok());
    CHECK(bundle.error().message.ends_with("claims more than it holds"));
  }
};

TEST_CASE_FIXTURE(Sharing, "claims: a model whose masks share their weights is refused") {
  const auto masks = many(schema::CreateMask(out, 0, out.CreateVector(std::vector(1000, 1.0F))));
  schema::ModelBuilder model(out);
  model.add_masks(masks);
  check_refused(model.Finish(), Model::asset_kind);
}

TEST_CASE_FIXTURE(Sharing, "claims: a mesh whose morph targets share their vertices is refused") {
  const auto vertices = out.CreateVector(std::vector<std::uint32_t>(1000));
  const auto targets = many(schema::CreateMorphTarget(out, 0, vertices));
  const schema::Color color;
  schema::MeshBuilder mesh(out);
  mesh.add_color(&color);
  mesh.add_morph_targets(targets);
  check_refused(mesh.Finish(), Mesh::asset_kind);
}

TEST_CASE_FIXTURE(Sharing, "claims: a property clip whose events share a name is refused") {
  const auto events = many(schema::CreateEvent(out, 0, name));
  schema::PropertyClipBuilder clip(out);
  clip.add_events(events);
  check_refused(clip.Finish(), PropertyClip::asset_kind);
}

TEST_CASE_FIXTURE(Sharing, "claims: a controller whose transitions share conditions is refused") {
  const auto when = many(schema::CreateCondition(out, name));
  const auto transitions = many(schema::CreateTransition(out, name, name, when));
  const auto parameters = many(schema::CreateControllerParameter(out, name));
  const auto states = many(schema::CreateControllerState(out, name, name));
  check_refused(schema::CreateController(out, parameters, states, transitions),
                Controller::asset_kind);
}

}  // namespace
}  // namespace animkiln::test
