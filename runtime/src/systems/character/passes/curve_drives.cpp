#include <animkiln/character.h>
#include <animkiln/properties.h>

#include <tuple>

#include "runtime/src/bundle/name_errors.h"
#include "runtime/src/graph/curves.h"
#include "runtime/src/saved/pass_codec.h"
#include "runtime/src/systems/character/editor.h"
#include "runtime/src/systems/character/passes/inertia.h"

// Reading a character's curves, and writing them to properties.
namespace animkiln {
namespace detail {
namespace {

struct CurveDrives {
  struct Drive {
    Name property;
    Name curve;
  };
  Vector<Drive> drives;

  auto saved_fields() { return std::tie(drives); }
};

class CurveReader {
 public:
  /// The editor has a character.
  CurveReader(CharacterSystem& system, const Editor& editor, Entity entity)
      : queue_(system.idle_queue()),
        model_(*editor.slot().crowd->model),
        steps_(queue_.flatten(editor.playback(), model_)),
        inertia_(system.world().find<Inertia>(entity)) {}
  CurveReader(const CurveReader&) = delete;
  ~CurveReader() { queue_.clear(); }

  std::span<const PoseStep> steps() const { return steps_; }
  float operator[](Name curve) const {
    return mix_curve(steps_, model_, curve) +
           (inertia_ != nullptr ? inertia_->curve_offset(curve) : 0);
  }

 private:
  PoseQueue& queue_;
  const Model& model_;
  std::span<const PoseStep> steps_;
  const Inertia* inertia_;
};

class CurveDrivePass final : public PassWith<CurveDrives> {
 public:
  static constexpr SystemId id = system_id(PassId::curve_drives);

  explicit CurveDrivePass(World& world) : PassWith(world) {}

  void edit_model_poses(double /*dt*/) override {
    for (std::size_t row = 0; row < states_.size(); ++row) {
      const Entity entity = states_.entities()[row];
      const Editor editor(&characters_, entity);
      if (!editor) continue;
      const CurveReader curves(characters_, editor, entity);
      for (const auto& [property, curve] : states_.components()[row].drives)
        set_property(world_, entity, property, curves[curve]);
    }
  }

 private:
  void bind(const Model* /*model*/, CurveDrives& /*state*/) override {}
};

void exchange_drives(Archive& archive, World& world, Entity entity) {
  CurveDrives all = archive.saves() ? world.get<CurveDrives>(entity) : CurveDrives{};
  archive.list(all.drives,
               [&](CurveDrives::Drive& drive) { archive(drive.property, drive.curve); });
  if (archive.loads_onto(entity)) use_system<CurveDrivePass>(world).put(entity, std::move(all));
}

}  // namespace

constinit const PassCodec drives_codec = codec_for<CurveDrives>(exchange_drives);

}  // namespace detail

float Animator::curve(Name name) const {
  const detail::Editor editor(system_, entity_, "Animator::curve");
  return editor ? detail::CurveReader(*system_, editor, entity_)[name] : 0;
}

std::vector<CurveValue> Animator::curves() const {
  const detail::Editor editor(system_, entity_, "Animator::curves");
  std::vector<CurveValue> values;
  if (!editor) return values;
  const detail::CurveReader reader(*system_, editor, entity_);
  detail::for_each_curve(reader.steps(), [&](std::string_view name) {
    if (std::ranges::find(values, name, &CurveValue::name) == values.end())
      values.push_back({name, reader[name]});
  });
  return values;
}

Result<> drive_property(World& world, Entity entity, Name property, Name curve) {
  using detail::CurveDrives;
  const auto refuse = [&](std::string_view cause) {
    return Error{("cannot drive the property " + detail::describe(property) + " of " +
                  detail::describe(entity) + ": ")
                     .append(cause)};
  };
  if (model_of(world, entity) == nullptr) return refuse("it has no model");
  if (property_type(world, property) != ValueType::scalar)
    return refuse("no such scalar property is registered");
  detail::use_system<detail::CurveDrivePass>(world);
  if (!world.has<CurveDrives>(entity)) world.add<CurveDrives>(entity);
  auto& drives = world.get<CurveDrives>(entity).drives;
  std::erase_if(drives,
                [&](const CurveDrives::Drive& drive) { return drive.property == property; });
  if (!curve.empty()) drives.push_back({property, curve});
  return {};
}

}  // namespace animkiln
