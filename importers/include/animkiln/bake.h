#pragma once

#include <animkiln/bundle.h>
#include <animkiln/diagnostic.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln {

/// A clip has been compressed, or found in the cache.
struct BakeProgress {
  std::string_view model;
  std::string_view clip;
  bool cached = false;
  std::size_t done = 0;  ///< This clip included.
  std::size_t total = 0;
};

/// Paths are UTF-8.
struct BakeOptions {
  std::vector<std::string> inputs;      ///< Models and definitions files.
  std::vector<std::string> animations;  ///< Paths or globs of more clips for the only model.

  double tolerance_mm = 0.1;  ///< For the models whose definitions set none.
  bool exact = false;         ///< Holds the tolerance at all times, for more bytes.
  double scale = 1;           ///< Multiplies every model's lengths.
  bool meshes = true;

  bool warnings_are_errors = false;
  std::vector<std::string> allowed_codes;  ///< Warnings to drop. An error cannot be allowed.
  bool allow_outside = false;              ///< Lets a model name files outside the project.

  std::size_t jobs = 0;  ///< Threads; 0 means one for each core.
  std::string cache;     ///< A folder that keeps compressed clips, which bakes may share.
  /// Called from any thread, but from one at a time.
  std::function<void(const BakeProgress&)> on_progress;
  /// Called by `bake`, on its caller's thread, for each of the result's diagnostics in order. Those
  /// of the checks come before compression starts.
  std::function<void(const Diagnostic&)> on_diagnostic;

  bool retarget = false;  ///< Retargets the clips of `animations`, which may be any humanoid's.
  /// Leaves mesh nodes out of skeletons, so that models of one rig share their clips.
  bool share_rigs = false;

  /// How far from each joint its error is measured, for the models whose definitions do not say.
  double shell_mm = 30;
  bool shell_from_mesh = false;  ///< Or at the farthest vertex that it moves, if that is farther.
  ClipCodec codec = ClipCodec::compact;  ///< For the clips whose definitions do not say.

  bool textures = false;        ///< Holds the images that materials, particles and sprites name.
  bool compact_meshes = false;  ///< Stores vertices as small integers: see `Mesh::stream`.
};

struct BakeResult {
  std::optional<Bundle> bundle;  ///< Empty if the bake failed; the diagnostics say why.
  std::vector<Diagnostic> diagnostics;
  /// What the result depends on: each file that was asked for, and each folder that a glob listed.
  std::vector<std::string> files;
  std::vector<std::string> folders;
};

/// Bakes the inputs into one bundle in memory. Its bytes depend on the inputs' contents and the
/// settings alone: not on where the files lie, the number of jobs or the cache.
BakeResult bake(const BakeOptions& options);

struct ValidateResult {
  bool passed = false;
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> files;    ///< Those that were checked.
  std::vector<std::string> skipped;  ///< JSON files in the folders that hold no definitions.
};

/// Runs the checks of `bake` without compressing, and goes on after a bad file. The inputs may also
/// be bundles and folders, and need not belong in one bundle.
ValidateResult validate(const BakeOptions& options);

}  // namespace animkiln
