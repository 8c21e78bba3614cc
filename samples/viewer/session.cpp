#include "session.h"

#include <animkiln/animator.h>
#include <animkiln/character.h>
#include <animkiln/curve.h>
#include <animkiln/hierarchy.h>
#include <animkiln/mesh.h>
#include <animkiln/particle_effect.h>
#include <animkiln/play.h>
#include <animkiln/scene.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

namespace viewer {

using namespace animkiln;

namespace {

constexpr std::size_t log_length = 200;

std::tuple<std::int64_t, std::uintmax_t> stamp_of(const std::string& path) {
  std::error_code missing;
  return {std::filesystem::last_write_time(path, missing).time_since_epoch().count(),
          std::filesystem::file_size(path, missing)};
}

/// Read into memory, not mapped, so that the file is free to be replaced.
Result<Bundle> load_verified(const std::string& path) {
  Result<Bundle> bundle = Bundle::load(path);
  if (!bundle) return bundle;
  const Result<> verified = bundle->verify();
  return verified ? bundle : verified.error();
}

Bundle load_or_throw(const std::string& path) {
  const Result<Bundle> bundle = load_verified(path);
  if (!bundle) throw std::runtime_error(bundle.error().message);
  return *bundle;
}

/// The asset of the same kind, name and model in another bundle.
std::optional<Asset> counterpart(const Asset& asset, const Bundle& bundle) {
  if (!asset.owner()) return bundle.entry(asset.kind(), asset.name());
  const std::optional<Asset> owner = counterpart(*asset.owner(), bundle);
  return owner ? bundle.entry(asset.kind(), asset.name(), &*owner) : std::nullopt;
}

/// The clip, blend or controller at the top of a character's graph.
std::string_view played_by(const Animator& animator) {
  for (const NodeInfo& node : animator.graph().nodes()) {
    if (node.kind != NodeKind::layer && !node.name.empty()) return node.name;
  }
  return {};
}

}  // namespace

Session::Session(std::string path)
    : path_(std::move(path)),
      stamp_(stamp_of(path_)),
      bundle_(load_or_throw(path_)),
      playing_(bundle_) {
  list_assets();
}

void Session::list_assets() {
  assets_ = bundle_.assets();
  std::erase_if(assets_, [](const Asset& asset) { return asset.kind() == Mesh::asset_kind; });
  const auto rank = [](const Asset& asset) {
    return std::pair(asset.kind() != Scene::asset_kind, kind_name(asset.kind()));
  };
  std::stable_sort(assets_.begin(), assets_.end(),
                   [&](const Asset& a, const Asset& b) { return rank(a) < rank(b); });
}

std::vector<Entity> Session::entities() const {
  std::vector<Entity> all = crowd_;
  for (const Actor& actor : stage_->actors()) all.push_back(actor.entity);
  return all;
}

void Session::show(const Asset& asset) {
  subject_ = asset;
  playing_ = bundle_;
  parameters_.clear();
  ik_points_.clear();
  log_.clear();
  problem_.clear();

  restart();
}

void Session::restart() {
  const int crowd = crowd_size();
  crowd_.clear();
  stage_ = std::make_unique<Stage>();
  has_end_ = subject_ && subject_->kind() == ParticleEffect::asset_kind;
  if (!subject_ || subject_->kind() == Curve::asset_kind) return;
  Result<std::unique_ptr<Stage>> made = Stage::make(*subject_);
  if (!made) {
    problem_ = made.error().message;
    return;
  }
  stage_ = *std::move(made);
  set_crowd_size(crowd);
  for (const auto& [handle, point] : ik_points_) move_ik(handle, point);
  stage_->world().update(0);
}

void Session::update(double dt) {
  const double time = stage_->time() + (paused ? 0 : dt * speed);
  const bool is_over = restarts && !paused && has_end_ && time > stage_->duration() + 0.3;
  scrub(is_over ? 0 : time);
  if (paused) stage_->world().update(0);  // The pose still follows the sliders and the handles.
}

void Session::scrub(double time) {
  if (time < stage_->time()) restart();
  stage_->advance_to(time);
  for (const preview::Mark& mark : stage_->marks()) {
    if (!mark.actor.entity) continue;  // One of the crowd.
    log_.push_front(mark);
    has_end_ |= mark.is_ending;
  }
  stage_->marks().clear();
  if (log_.size() > log_length) log_.resize(log_length);
}

void Session::reload_if_changed() {
  const auto stamp = stamp_of(path_);
  if (stamp == stamp_) return;
  stamp_ = stamp;
  const Result<Bundle> fresh = load_verified(path_);
  problem_ = fresh.error().message;
  if (fresh) {
    swap_bundle(*fresh);
    bundle_ = *fresh;
    list_assets();
  }
  std::fprintf(stderr, "%s %s\n",
               fresh ? "reloaded" : "kept the old bundle:", (fresh ? path_ : problem_).c_str());
}

void Session::swap_bundle(const Bundle& fresh) {
  if (subject_) subject_ = counterpart(*subject_, fresh);
  problem_ = stage_->world().reload(playing_, fresh).error().message;
  playing_ = fresh;
  if (!subject_ || stage_->actors().empty()) restart();
}

std::optional<std::size_t> Session::first_character() const {
  for (std::size_t i = 0; i < stage_->actors().size(); ++i) {
    if (model_of(stage_->world(), stage_->actors()[i].entity) != nullptr) return i;
  }
  return std::nullopt;
}

void Session::set_parameter(std::size_t actor, const std::string& name, float value,
                            bool is_trigger) {
  if (actor >= stage_->actors().size()) return;
  if (!is_trigger) parameters_[{actor, name}] = value;
  World& world = stage_->world();
  world.get<Animator>(stage_->actors()[actor].entity).set(name, value);
  if (actor != first_character()) return;
  for (const Entity member : crowd_) world.get<Animator>(member).set(name, value);
}

void Session::move_ik(IkHandle handle, Vec3 point) {
  if (handle.actor >= stage_->actors().size()) return;
  World& world = stage_->world();
  const Entity entity = stage_->actors()[handle.actor].entity;
  const std::span<const IkGoal> goals = ik_goals(world, entity);
  if (handle.goal >= goals.size()) return;
  IkTarget target = handle.is_pole ? goals[handle.goal].pole : goals[handle.goal].target;
  target.point = ik_points_[handle] = point;
  (handle.is_pole ? set_ik_pole : set_ik_target)(world, entity, handle.goal, target);
}

/// An edit is a reload too: from one bundle to a new one that holds only the changed spline.
void Session::move_spline_point(std::size_t index, Vec3 point) {
  const Spline spline = *Spline::from(*subject_);
  const std::span<const Vec3> points = spline.path().points();
  if (index >= points.size()) return;
  SplineDesc desc{{points.begin(), points.end()},
                  spline.path().constant_speed(),
                  spline.offsets(),
                  spline.random()};
  desc.points[index] = point;
  if (index % 3 == 0) {
    // A point takes its handles along.
    if (index > 0) desc.points[index - 1] += point - points[index];
    if (index + 1 < points.size()) desc.points[index + 1] += point - points[index];
  }
  BundleBuilder builder;
  builder.add(std::string(spline.name()), encode(desc));
  if (const Result<Bundle> edited = builder.finish()) swap_bundle(*edited);
}

void Session::set_crowd_size(int size) {
  World& world = stage_->world();
  for (const Entity member : crowd_) world.destroy(member);
  crowd_.clear();
  const std::optional<std::size_t> first = first_character();
  if (!first) return;
  const Entity leader = stage_->actors()[*first].entity;
  const Model model = *model_of(world, leader);
  const Result<Asset> motion =
      find_playable(bundle_, played_by(world.get<Animator>(leader)), &model);
  const Vec3 origin = world_matrix(world, leader).position();
  float spacing = 0;
  for (const Matrix& joint : joint_matrices(world, leader))
    spacing = std::max(spacing, 0.7F * length(joint.position()));

  const int columns = static_cast<int>(std::sqrt(size)) | 1;
  for (int i = 0; i < size; ++i) {
    const int column = i % columns - columns / 2, row = i / columns + 1;
    const Vec3 place =
        origin + Vec3{static_cast<float>(column), 0, static_cast<float>(-row)} * spacing;
    crowd_.push_back(spawn_model(world, model, {place}));
    if (!motion || !play(world, crowd_.back(), *motion)) continue;
    world.get<Animator>(crowd_.back()).set_phase(std::fmod(0.618034 * (i + 1), 1));
  }
  for (const auto& [key, value] : parameters_) set_parameter(key.first, key.second, value);
}

}  // namespace viewer
