#pragma once

#include <animkiln/clip.h>
#include <animkiln/mesh.h>

#include <functional>
#include <span>
#include <string>

#include "samples/viewer/stage/stage.h"

// Each gives the bytes of a .glb, or throws a `cli::Failure`.
namespace animkiln::exporter {

struct ExportOptions {
  std::function<bool(const Mesh&)> hides;
  bool in_place = false;  ///< Leaves root motion out.
};

/// An additive clip is written as it acts on the rest pose.
std::string export_clips(const Model& model, std::span<const Clip> clips,
                         const ExportOptions& options);

/// Plays the stage on from its start, and records it as one animation.
std::string export_stage(preview::Stage& stage, const std::string& name, double duration,
                         double rate, const ExportOptions& options);

}  // namespace animkiln::exporter
