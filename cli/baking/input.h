#pragma once

#include <animkiln/bake.h>
#include <animkiln/mesh.h>

#include <functional>
#include <string>
#include <vector>

#include "cli/shell/command.h"

namespace animkiln::cli {

/// What a command reads: a bundle, or a model or definitions file that it bakes in memory.
class Input {
 public:
  /// The positional argument. Its options belong at the end of the help.
  void add_argument(Usage& usage);
  void add_options(Usage& usage);

  const std::string& path() const { return path_; }
  bool is_bundle() const;
  /// Ends the command, with the diagnostics, if that fails.
  Bundle open(bool with_textures = false);
  /// Those that `open` baked.
  const std::vector<std::string>& files() const { return files_; }

 private:
  std::string path_;
  BakeOptions options_;
  std::vector<std::string> files_;
};

/// The model that `--model` names, or with an empty name the only one.
Model chosen_model(const Bundle& bundle, const std::string& name);

/// Says which meshes `--hide` means. Warns of a pattern that none in the bundle matches.
std::function<bool(const Mesh&)> mesh_hider(const Bundle& bundle,
                                            const std::vector<std::string>& patterns);

}  // namespace animkiln::cli
