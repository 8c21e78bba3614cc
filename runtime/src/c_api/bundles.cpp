#include "runtime/src/bundle/flat.h"
#include "runtime/src/c_api/calls.h"
#include "runtime/src/scene/views.h"
#include "schemas/controller_generated.h"

using namespace animkiln;
using namespace animkiln::detail::c_api;

namespace {

AkStatus hold(const Result<Bundle>& opened, AkBundle* out) {
  if (out == nullptr) return null_pointer();
  *out = {};
  if (!opened) return status_of(opened);
  out->id = bundles.add(std::make_unique<HeldBundle>(HeldBundle{*opened, opened->assets()}));
  return out->id != 0 ? ak_ok : fail(ak_failed, "too many bundles are open");
}

template <class View>
AkStatus give_duration(const Asset& asset, double* seconds) {
  const Result<View> view = View::from(asset);
  return view ? give(seconds, view->duration()) : status_of(view);
}

std::vector<AkParameter> parameters_of(const Blend& blend) {
  std::vector<AkParameter> parameters(blend.parameter_count());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto [min, max] = blend.range(i);
    parameters[i] = {to_c(blend.parameter(i)), ak_parameter_number, 0, min, max};
  }
  return parameters;
}

std::vector<AkParameter> parameters_of(const Matcher& matcher) {
  std::vector<AkParameter> parameters;
  for (std::size_t i = 0; i < matcher.parameter_count(); ++i) {
    const float reach = i < 2 ? matcher.top_speed() : 1;
    if (!matcher.parameter(i).empty())
      parameters.push_back({to_c(matcher.parameter(i)), ak_parameter_number, 0, -reach, reach});
  }
  return parameters;
}

std::vector<AkParameter> parameters_of(const Controller& controller) {
  std::vector<AkParameter> parameters;
  for (const auto* stored : *detail::root<schema::Controller>(controller).parameters()) {
    parameters.push_back({to_c(detail::to_view(stored->name())),
                          static_cast<uint32_t>(stored->type()), stored->value()});
  }
  return parameters;
}

std::vector<AkProperty> properties_of(const Asset& asset) {
  std::vector<AkProperty> properties;
  if (const Result<PropertyClip> clip = PropertyClip::from(asset)) {
    for (std::size_t i = 0; i < clip->track_count(); ++i)
      properties.push_back({to_c(clip->track(i).target), to_c(clip->track(i).curve.sample(0))});
  } else if (const Result<Scene> scene = Scene::from(asset)) {
    for (const detail::SceneEntityView& entity : detail::view_scene(*scene).entities) {
      for (const auto& property : entity.properties)
        properties.push_back({to_c(property.name), to_c(property.value)});
    }
  }
  return properties;
}

}  // namespace

AkStatus ak_open_bundle(const char* path, AkBundle* bundle) {
  return path != nullptr ? hold(Bundle::open(path), bundle) : null_pointer();
}

AkStatus ak_load_bundle(const char* path, AkBundle* bundle) {
  return path != nullptr ? hold(Bundle::load(path), bundle) : null_pointer();
}

AkStatus ak_copy_bundle(const void* bytes, size_t size, const char* label, AkBundle* bundle) {
  const std::span<const std::byte> given = bytes_at(bytes, size);
  return hold(Bundle::adopt({given.begin(), given.end()}, label != nullptr ? label : "bundle"),
              bundle);
}

AkStatus ak_view_bundle(const void* bytes, size_t size, const char* label, AkBundle* bundle) {
  return hold(Bundle::view(bytes_at(bytes, size), label != nullptr ? label : "bundle"), bundle);
}

AkStatus ak_close_bundle(AkBundle bundle) {
  return with_bundle(bundle, [&](const HeldBundle&) { bundles.remove(bundle.id); });
}

AkStatus ak_verify_bundle(AkBundle bundle) {
  return with_bundle(bundle, [](const HeldBundle& held) { return held.bundle.verify(); });
}

AkStatus ak_assets(AkBundle bundle, AkAsset* out, size_t item_size, size_t capacity,
                   size_t* count) {
  return with_bundle(bundle, [&](const HeldBundle& held) {
    return give_list(out, item_size, capacity, count, held.assets.size(), [&](size_t i) {
      const Asset& asset = held.assets[i];
      const std::optional<Asset> owner = asset.owner();
      return AkAsset{Name(asset.name()).hash, to_c(asset.name()), to_c(kind_name(asset.kind())),
                     owner ? static_cast<int32_t>(owner->index()) : -1,
                     static_cast<uint32_t>(asset.stored_size())};
    });
  });
}

AkStatus ak_find_asset(AkBundle bundle, const char* kind, const char* name, int32_t owner,
                       uint32_t* asset) {
  return with_bundle(bundle, [&](const HeldBundle& held) {
    if (kind == nullptr || name == nullptr) return null_pointer();
    if (owner < -1 || owner >= std::ssize(held.assets)) return out_of_range("the owner's index");
    const auto like = std::ranges::find(held.assets, text(kind),
                                        [](const Asset& each) { return kind_name(each.kind()); });
    if (like == held.assets.end()) return fail(ak_failed, held.bundle.label() + ": has no " + kind);
    const Result<Asset> found =
        held.bundle.find(like->kind(), name, owner < 0 ? nullptr : &held.assets[owner]);
    return found ? give(asset, static_cast<uint32_t>(found->index())) : status_of(found);
  });
}

AkStatus ak_joints(AkBundle bundle, uint32_t model, AkJoint* out, size_t item_size, size_t capacity,
                   size_t* count) {
  return with_view<Model>(bundle, model, [&](const Model& view) {
    return give_list(out, item_size, capacity, count, view.joint_count(), [&](size_t i) {
      return AkJoint{to_c(view.joint_name(i)), to_c(view.rest(i)), view.parents()[i],
                     view.subtree_ends()[i]};
    });
  });
}

AkStatus ak_bones(AkBundle bundle, uint32_t model, uint32_t skin, AkBone* out, size_t item_size,
                  size_t capacity, size_t* count) {
  return with_view<Model>(bundle, model, [&](const Model& view) {
    if (skin >= view.skin_count()) return out_of_range("the skin");
    const Skin bones = view.skin(skin);
    return give_list(out, item_size, capacity, count, bones.joints.size(), [&](size_t i) {
      return AkBone{std::bit_cast<AkMatrix>(bones.inverse_binds[i]), bones.joints[i]};
    });
  });
}

AkStatus ak_morph_names(AkBundle bundle, uint32_t model, AkString* out, size_t capacity,
                        size_t* count) {
  return with_view<Model>(bundle, model, [&](const Model& view) {
    return give_list(out, sizeof *out, capacity, count, view.morph_count(),
                     [&](size_t i) { return to_c(view.morph_name(i)); });
  });
}

AkStatus ak_duration(AkBundle bundle, uint32_t asset, double* seconds) {
  return with_asset(bundle, asset, [&](const Asset& found) {
    if (found.kind() == Clip::asset_kind) return give_duration<Clip>(found, seconds);
    if (found.kind() == PropertyClip::asset_kind)
      return give_duration<PropertyClip>(found, seconds);
    if (found.kind() == Flipbook::asset_kind) return give_duration<Flipbook>(found, seconds);
    if (const Result<Scene> scene = Scene::from(found)) {
      const detail::SceneView desc = detail::view_scene(*scene);
      double last_cue = 0;
      for (const detail::CueView& cue : desc.cues) last_cue = std::max(last_cue, cue.time);
      return give(seconds, desc.duration.value_or(last_cue));
    }
    if (const Result<Curve> curve = Curve::from(found)) return give(seconds, curve->end_time());
    return fail(ak_failed, found.error("has no duration").message);
  });
}

AkStatus ak_sample_curve(AkBundle bundle, uint32_t curve, double time, AkValue* value) {
  return with_view<Curve>(bundle, curve,
                          [&](const Curve& view) { return give(value, to_c(view.sample(time))); });
}

AkStatus ak_parameters(AkBundle bundle, uint32_t asset, AkParameter* out, size_t item_size,
                       size_t capacity, size_t* count) {
  return with_asset(bundle, asset, [&](const Asset& found) {
    std::vector<AkParameter> parameters;
    if (const Result<Blend> blend = Blend::from(found)) parameters = parameters_of(*blend);
    if (const Result<Matcher> matcher = Matcher::from(found)) parameters = parameters_of(*matcher);
    if (const Result<Controller> controller = Controller::from(found))
      parameters = parameters_of(*controller);
    return give_list(out, item_size, capacity, count, parameters.size(),
                     [&](size_t i) { return parameters[i]; });
  });
}

AkStatus ak_properties(AkBundle bundle, uint32_t asset, AkProperty* out, size_t item_size,
                       size_t capacity, size_t* count) {
  return with_asset(bundle, asset, [&](const Asset& found) {
    const std::vector<AkProperty> properties = properties_of(found);
    return give_list(out, item_size, capacity, count, properties.size(),
                     [&](size_t i) { return properties[i]; });
  });
}
