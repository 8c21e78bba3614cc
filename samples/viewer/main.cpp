// A live viewer for a bundle. renderer.cpp is the part to copy into a game.
#include <animkiln/character.h>
#include <animkiln/play.h>
#include <imgui.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "handles.h"
#include "orbit.h"
#include "panels.h"
#include "renderer.h"
#include "stage/draw.h"
#include "window.h"

namespace viewer {
namespace {

using namespace animkiln;

constexpr const char* usage = R"(usage: animkiln-view BUNDLE [NAME]
Shows the asset NAME, or else the first scene or clip, and reloads the bundle when it changes.
Example: animkiln-view game.akb walk
)";

void show_by_name(Session& session, std::string_view name) {
  for (const Asset& asset : session.assets()) {
    if (name.empty() || asset.name() == name) return session.show(asset);
  }
  if (name.empty()) return;
  // This error offers the nearest names.
  const Result<Asset> playable = find_playable(session.bundle(), name);
  if (!playable) throw std::runtime_error(playable.error().message);
  session.show(*playable);
}

/// All that is neither a mesh nor an effect.
preview::Drawing sketch(Session& session, const Panels& panels) {
  preview::Drawing drawing;
  const World& world = session.stage().world();
  for (const Entity entity : session.entities()) {
    const Model* model = model_of(world, entity);
    if (model != nullptr && !preview::has_meshes(*model))
      preview::draw_skeleton(drawing, world, entity, true);
    preview::draw_sprite(drawing, session.stage(), entity);
  }
  // A crowd's joints would bury the picture.
  if (session.crowd_size() > 0) drawing.dots.clear();
  for (const Actor& actor : session.stage().actors()) {
    if (!world.alive(actor.entity)) continue;
    if (panels.skeleton) preview::draw_skeleton(drawing, world, actor.entity, false);
    if (panels.guides) preview::draw_guides(drawing, session.stage(), actor);
  }
  return drawing;
}

void run(const std::string& path, std::string_view name) {
  Session session(path);
  show_by_name(session, name);
  Window window(path + " - animkiln");
  Renderer renderer;
  Orbit orbit;
  Handles handles;
  Panels panels;
  orbit.frame(session);

  while (window.begin_frame()) {
    session.reload_if_changed();
    panels.show(session, orbit);
    if (!handles.drag(session, orbit.camera())) orbit.steer();
    session.update(std::min(ImGui::GetIO().DeltaTime, 0.1F));
    orbit.follow(session);

    const Camera camera = orbit.camera();
    const preview::Drawing drawing = sketch(session, panels);
    renderer.begin(camera, orbit.ground());
    renderer.draw_characters(session.stage(), session.entities());
    renderer.draw_shapes(drawing);
    renderer.draw_effects(session.stage(), camera.eye);
    draw_overlay(drawing, camera);
    window.end_frame();
  }
}

}  // namespace
}  // namespace viewer

int main(int argc, char** argv) {
  const std::string first = argc > 1 ? argv[1] : "";
  if (argc < 2 || argc > 3 || first.starts_with('-')) {
    const bool asked = first == "--help" || first == "-h";
    std::fputs(viewer::usage, asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  try {
    viewer::run(first, argc > 2 ? argv[2] : "");
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
