#include <animkiln/character.h>
#include <animkiln/limits.h>
#include <animkiln/properties.h>

#include <tuple>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/host/misuse.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln {
namespace detail {
namespace {

/// The morph weights that a game has laid over a character's.
struct SetMorphs {
  struct Morph {
    Name name;
    float value = 0;
    float weight = 1;
    std::uint64_t index = 0;  ///< Past the end while the model lacks it.
  };
  Vector<Morph> morphs;

  auto saved_fields() { return std::tie(morphs); }
};

class MorphPass final : public PassWith<SetMorphs> {
 public:
  static constexpr SystemId id = system_id(PassId::morphs);

  explicit MorphPass(World& world) : PassWith(world) {}

  void edit_model_poses(double /*dt*/) override {
    for (const Entity entity : states_.entities()) {
      if (const CharacterSlot slot = fresh_pose(entity)) edit_pose_now(entity, slot);
    }
  }
  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    const SetMorphs* set = states_.find(entity);
    if (set == nullptr) return;
    for (const auto& [name, value, weight, index] : set->morphs) {
      if (index >= slot.morphs().size()) continue;
      float& shown = slot.morphs()[index];
      shown = shown * (1 - weight) + value * weight;
    }
  }

 private:
  void bind(const Model* model, SetMorphs& set) override {
    for (SetMorphs::Morph& morph : set.morphs)
      morph.index = model != nullptr ? model->find_morph(morph.name).value_or(max_morphs) : 0;
  }
};

SetMorphs::Morph* find_set_morph(World& world, Entity entity, Name name) {
  SetMorphs* set = world.find<SetMorphs>(entity);
  if (set == nullptr) return nullptr;
  const auto found = std::ranges::find(set->morphs, name, &SetMorphs::Morph::name);
  return found != set->morphs.end() ? &*found : nullptr;
}

/// False if the entity has no such morph.
bool put_morph(World& world, Entity entity, Name name, float value, float weight) {
  SetMorphs::Morph* morph = find_set_morph(world, entity, name);
  if (morph == nullptr) {
    const Model* model = model_of(world, entity);
    const auto index = model != nullptr ? model->find_morph(name) : std::nullopt;
    if (!index) return false;
    use_system<MorphPass>(world);
    if (!world.has<SetMorphs>(entity)) world.add<SetMorphs>(entity);
    morph = &world.get<SetMorphs>(entity).morphs.emplace_back(SetMorphs::Morph{name, 0, 0, *index});
  }
  morph->value = value;
  morph->weight = weight;
  return true;
}

struct MorphProperty {
  World& world;
  Name morph;
};

void exchange_morphs(Archive& archive, World& world, Entity entity) {
  SetMorphs set = archive.saves() ? world.get<SetMorphs>(entity) : SetMorphs{};
  archive.list(set.morphs,
               [&](SetMorphs::Morph& morph) { archive(morph.name, morph.value, morph.weight); });
  if (archive.loads_onto(entity)) use_system<MorphPass>(world).put(entity, std::move(set));
}

}  // namespace

constinit const PassCodec morphs_codec = codec_for<SetMorphs>(exchange_morphs);

void CharacterSystem::register_morph_property(std::string_view property) {
  World& world = world_;
  if (property_type(world, property)) return;
  PropertyAccess access;
  access.context =
      make_counted<MorphProperty>(MorphProperty{world, property.substr(morph_prefix.size())});
  access.get = [](void* context, Entity entity) -> std::optional<Value> {
    const auto& self = *static_cast<MorphProperty*>(context);
    if (const auto* set = find_set_morph(self.world, entity, self.morph)) return set->value;
    const Model* model = model_of(self.world, entity);
    const auto index = model != nullptr ? model->find_morph(self.morph) : std::nullopt;
    return index ? std::optional<Value>(morph_weights(self.world, entity)[*index]) : std::nullopt;
  };
  access.set = [](void* context, Entity entity, const Value& value) {
    const auto& self = *static_cast<MorphProperty*>(context);
    put_morph(self.world, entity, self.morph, value.as<float>(), 1);
  };
  register_property(world, property, std::move(access));
}

}  // namespace detail

Result<> set_morph(World& world, Entity entity, Name morph, float value, float weight) {
  const Model* model = model_of(world, entity);
  if (model == nullptr) {
    return Error{"cannot set the morph " + detail::describe(morph) + ": " +
                 detail::describe(entity) + " has no model"};
  }
  if (!std::isfinite(value) || !std::isfinite(weight))
    return model->error("cannot give the morph " + detail::describe(morph) + " what is not finite");
  if (detail::put_morph(world, entity, morph, value, std::clamp(weight, 0.0F, 1.0F))) return {};
  std::vector<std::string_view> known(model->morph_count());
  for (std::size_t i = 0; i < known.size(); ++i) known[i] = model->morph_name(i);
  return model->error("has no " + detail::describe_unknown("morph", morph, known));
}

void clear_morph(World& world, Entity entity, Name morph) {
  if (!detail::expect_alive(world, entity, "clear_morph")) return;
  if (auto* set = world.find<detail::SetMorphs>(entity))
    std::erase_if(set->morphs, [&](const auto& each) { return each.name == morph; });
}

}  // namespace animkiln
