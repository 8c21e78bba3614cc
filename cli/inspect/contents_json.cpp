#include <animkiln/mesh.h>
#include <fmt/core.h>

#include "cli/inspect/contents.h"
#include "cli/inspect/description.h"
#include "cli/inspect/gait.h"
#include "cli/shell/failure.h"
#include "cli/shell/json_writer.h"

namespace animkiln::cli {
namespace {

// Leaves the object open.
JsonWriter& begin_asset(JsonWriter& json, const Asset& asset) {
  json.begin_object().field("name", asset.name()).field("kind", kind_name(asset.kind()));
  json.field("bytes", asset.stored_size());
  for (const Fact& fact : describe(asset).facts) json.key(fact.key).literal(fact.json);
  return json;
}

void write_assets(JsonWriter& json, std::string_view key, const std::vector<Asset>& assets) {
  json.key(key).begin_array();
  for (const Asset& asset : assets) begin_asset(json, asset).end_object();
  json.end_array();
}

void write_model(JsonWriter& json, const Model& model) {
  begin_asset(json, model).key("joints").begin_array();
  for (std::size_t joint = 0; joint < model.joint_count(); ++joint) {
    json.begin_object().field("name", model.joint_name(joint));
    json.field("parent", model.parents()[joint]).end_object();
  }
  json.end_array();
  json.key("roles").begin_object();
  for (const auto& [role, joint] : roles_of(model)) json.field(role, model.joint_name(joint));
  json.end_object();
  write_assets(json, "clips", model.bundle().assets(Clip::asset_kind, &model));
  write_assets(json, "meshes", model.bundle().assets(Mesh::asset_kind, &model));
  json.end_object();
}

}  // namespace

std::string contents_as_json(const Bundle& bundle) {
  JsonWriter json;
  json.begin_object().field("format_version", bundle.format_version());
  json.field("bytes", bundle.bytes().size());
  json.field("content_hash", fmt::format("{:016x}", bundle.content_hash()));
  json.key("models").begin_array();
  std::vector<Asset> others;
  for (const Asset& asset : bundle.assets()) {
    if (asset.kind() == Model::asset_kind) {
      write_model(json, take(Model::from(asset)));
    } else if (!asset.owner()) {
      others.push_back(asset);
    }
  }
  write_assets(json.end_array(), "assets", others);
  return json.end_object().end_line().take();
}

}  // namespace animkiln::cli
