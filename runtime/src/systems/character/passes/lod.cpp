#include <animkiln/character.h>

#include <tuple>
#include <utility>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/simd/approach.h"
#include "runtime/src/systems/character/passes/pass.h"

namespace animkiln {
namespace detail {
namespace {

constexpr std::size_t matrix_floats = sizeof(Matrix) / sizeof(float);

struct CharacterLod {
  Name joints;
  bool interpolates = false;
  std::uint16_t steps_left = 0;
  std::uint64_t skeleton_hash = 0;  ///< Of `target`.
  /// The latest pose's matrices and then its morph weights; empty before the first.
  Vector<float> target;
  std::span<const std::uint8_t> animated;

  auto saved_fields() { return std::tie(joints, interpolates, steps_left, skeleton_hash, target); }
};

void interpolate(CharacterLod& lod, const CharacterSlot& slot) {
  const Character& character = slot.character();
  if (character.pose_interval < 2 || character.at_rest) {
    lod.steps_left = 0;
    return lod.target.clear();
  }
  const std::span<float> matrices(reinterpret_cast<float*>(slot.matrices().data()),
                                  slot.matrices().size() * matrix_floats);
  const std::span<float> morphs = slot.morphs();
  if (lod.target.size() != matrices.size() + morphs.size()) {
    lod.target.assign(matrices.begin(), matrices.end());
    lod.target.insert(lod.target.end(), morphs.begin(), morphs.end());
    lod.steps_left = 0;
    return;
  }
  if (character.fresh) lod.steps_left = character.pose_interval;
  if (lod.steps_left == 0) return;
  const float share = 1.0F / static_cast<float>(lod.steps_left--);
  const auto step = [&](std::span<float> shown, float* target) {
    character.fresh ? retarget_floats(shown.data(), target, shown.size(), share)
                    : approach_floats(shown.data(), target, shown.size(), share);
  };
  step(matrices, lod.target.data());
  if (!morphs.empty()) step(morphs, lod.target.data() + matrices.size());
}

class LodPass final : public PassWith<CharacterLod> {
 public:
  static constexpr SystemId id = system_id(PassId::lod);

  explicit LodPass(World& world) : PassWith(world) {}

  void set(Entity entity, const Model& model, const LodOptions& options) {
    const bool interpolates = options.interpolate && options.interval > 1;
    if (options.joints == Name() && !interpolates) {
      world_.remove<CharacterLod>(entity);
    } else {
      CharacterLod* old = states_.find(entity);
      CharacterLod& lod = old != nullptr ? *old : world_.add<CharacterLod>(entity);
      lod.joints = options.joints;
      lod.interpolates = interpolates;
      if (!interpolates) lod.target.clear();
      bind(&model, lod);
      const CharacterSlot slot = characters_.find(entity);
      if (interpolates)
        lod.target.reserve(slot.matrices().size() * matrix_floats + slot.morphs().size());
    }
    characters_.refresh_passes(entity);
  }

  InlineStages stages_of(Entity entity) const override {
    const CharacterLod* lod = states_.find(entity);
    return {.lod = lod != nullptr && lod->joints != Name()};
  }
  std::span<const std::uint8_t> animated_joints(Entity entity) const override {
    return states_.find(entity)->animated;
  }

  void edit_model_poses(double /*dt*/) override {
    in_parallel("animkiln: LOD task", states_.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        CharacterLod& lod = states_.components()[row];
        if (!lod.interpolates) continue;
        if (const CharacterSlot slot = characters_.find(states_.entities()[row]))
          interpolate(lod, slot);
      }
    });
  }

  /// The way to the next pose starts from this one.
  void edit_pose_now(Entity entity, const CharacterSlot& slot) override {
    CharacterLod* lod = states_.find(entity);
    if (lod == nullptr || !lod->interpolates) return;
    lod->target.clear();
    interpolate(*lod, slot);
  }

 private:
  /// An LOD that a reload has taken away drops nothing.
  void bind(const Model* model, CharacterLod& lod) override {
    lod.animated = {};
    if (model == nullptr) return;
    if (const auto index = model->find_lod(lod.joints)) lod.animated = model->lod(*index).animated;
    if (std::exchange(lod.skeleton_hash, model->skeleton_hash()) != model->skeleton_hash())
      lod.target.clear();
  }
};

void exchange_lod(Archive& archive, World& world, Entity entity) {
  CharacterLod lod = archive.saves() ? world.get<CharacterLod>(entity) : CharacterLod{};
  archive(lod.joints, lod.interpolates, lod.steps_left, lod.skeleton_hash);
  archive.list(lod.target, [&](float& number) { archive.unchecked(number); });
  if (archive.loads_onto(entity)) use_system<LodPass>(world).put(entity, std::move(lod));
}

}  // namespace

constinit const PassCodec lod_codec = codec_for<CharacterLod>(exchange_lod);

}  // namespace detail

Result<> set_lod(World& world, Entity entity, const LodOptions& options) {
  const Model* model = model_of(world, entity);
  if (model == nullptr)
    return Error{"cannot set an LOD: " + detail::describe(entity) + " has no model"};
  if (options.joints != Name() && !model->find_lod(options.joints))
    return model->error("has no LOD " + detail::describe(options.joints));
  detail::use_system<detail::LodPass>(world).set(entity, *model, options);
  world.get<Animator>(entity).set_pose_interval(options.interval);
  return {};
}

}  // namespace animkiln
