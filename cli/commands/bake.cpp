#include <animkiln/bake.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "cli/baking/check_options.h"
#include "cli/baking/depfile.h"
#include "cli/baking/names_header.h"
#include "cli/baking/watch.h"
#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "cli/shell/text.h"
#include "importers/bake/rebake.h"
#include "importers/bake/write_file.h"
#include "importers/io/fs_path.h"
#include "importers/read_model.h"

namespace animkiln::cli {
namespace {

std::string summary_of(const Bundle& bundle, std::size_t cached) {
  const std::vector<Asset> clips = bundle.assets(Clip::asset_kind);
  std::string text = fmt::format("{}, {}", format_bytes(bundle.bytes().size()),
                                 count_of(bundle.assets().size(), "asset"));
  if (clips.empty()) return text;
  std::size_t bytes = 0;
  float error = 0;
  for (const Asset& clip : clips) {
    bytes += clip.stored_size();
    error = std::max(error, take(Clip::from(clip)).max_error_mm());
  }
  text += fmt::format("; {} in {}, largest error {:.3f} mm", count_of(clips.size(), "clip"),
                      format_bytes(bytes), error);
  return cached > 0 ? fmt::format("{}, {} from the cache", text, cached) : text;
}

class Bake : public Command {
 public:
  Usage usage() override {
    Usage usage{"bake",
                "Bake models and definitions into a bundle",
                {"animkiln bake hero.glb -o hero.akb",
                 "animkiln bake hero.fbx --animations moves/*.fbx -o hero.akb",
                 "animkiln bake game.json -o game.akb --header game_names.h --watch"}};
    usage
        .positional("INPUT", &options_.inputs,
                    "A model (.glb, .gltf, .fbx, .bvh, .dae, ...) or a .json")
        .required();
    usage.option("-o,--output", "OUT.akb", &output_, "The bundle to write").required();
    usage.option("--tolerance-mm", "MM", &options_.tolerance_mm, "A clip's largest error (0.1)")
        .positive();
    usage.flag("--exact", &options_.exact, "Hold the tolerance between frames too, for more bytes");
    usage.option("--shell", "MM|mesh", &shell_,
                 "Hold it this far from each joint (30), or as far as the mesh reaches");
    usage.option("--codec", "compact|fast", &codec_,
                 "Store clips small (compact), or quick to play");
    usage.flag("--no-meshes", &no_meshes_, "Leave meshes out");
    usage.flag("--compact-meshes", &options_.compact_meshes,
               "Store vertices as small integers, in half the bytes");
    add_check_options(usage, options_);
    usage.option("-j,--jobs", "N", &jobs_, "Threads (one for each core)").positive();
    usage.option("--cache", "DIR", &options_.cache, "Keep compressed clips here for later bakes");
    usage.option("--depfile", "FILE", &depfile_, "List the files read, for Make or Ninja");
    usage.option("--header", "FILE", &header_, "Write C++ constants for the bundle's names");
    usage.flag("--watch", &watch_, "Bake again whenever a file is saved");
    return usage;
  }

  Exit run() override {
    options_.meshes = !no_meshes_;
    options_.jobs = static_cast<std::size_t>(jobs_);
    options_.on_progress = [this](const BakeProgress& progress) { report(progress); };
    options_.on_diagnostic = log_diagnostic;
    read_shell();
    read_codec();
    check_output_names();
    warn_of_unknown_codes(options_);
    check_output_folders();
    if (watch_) watch(options_.inputs, outputs(), [this] { return bake_and_write(); });
    return bake_and_write().bundle ? Exit::done : Exit::bad_input;
  }

 private:
  std::vector<std::string> outputs() const {
    std::vector<std::string> paths{output_, depfile_, header_};
    std::erase(paths, "");
    return paths;
  }

  void read_shell() {
    options_.shell_from_mesh = shell_ == "mesh";
    if (options_.shell_from_mesh) return;
    char* end = nullptr;
    options_.shell_mm = std::strtod(shell_.c_str(), &end);
    if (*end != '\0' || !(options_.shell_mm > 0) || !std::isfinite(options_.shell_mm)) {
      fail_usage(fmt::format(R"(--shell: "{}" is neither "mesh" nor a number above 0)", shell_));
    }
  }

  void read_codec() {
    if (codec_ != "compact" && codec_ != "fast")
      fail_usage(fmt::format(R"(--codec: "{}" is neither "compact" nor "fast")", codec_));
    options_.codec = codec_ == "fast" ? ClipCodec::fast : ClipCodec::compact;
  }

  void check_output_names() const {
    if (output_.empty()) fail_usage("--output needs a file's name");
    std::vector<std::string> earlier;
    for (const std::string& path : outputs()) {
      if (importers::is_surely_model_path(path) || importers::path_extension(path) == ".json") {
        fail_usage(path + ": will not overwrite what is named like an input; choose another name");
      }
      for (const std::string& other : earlier) {
        if (importers::same_file(path, other)) fail_usage(path + ": is named as two outputs");
      }
      earlier.push_back(path);
    }
  }

  void check_output_folders() const {
    for (const std::string& path : outputs()) {
      // A header that is there may need no writing, and so may lie in a read-only source tree.
      std::error_code ignored;
      if (path == header_ && is_regular_file(importers::to_path(path), ignored)) continue;
      take(importers::check_writable(path));
    }
  }

  void protect(const std::vector<std::string>& inputs) const {
    for (const std::string& path : outputs()) {
      for (const std::string& input : inputs) {
        if (importers::same_file(path, input)) fail_usage(path + ": will not overwrite an input");
      }
    }
  }

  void report(const BakeProgress& progress) {
    cached_ += progress.cached ? 1 : 0;
    log_detail(fmt::format("{} {}/{}", progress.cached ? "found" : "compressed", progress.model,
                           progress.clip));
    show_progress("compressing", progress.done, progress.total);
  }

  // The result has a bundle only if it was written.
  BakeResult bake_and_write() {
    cached_ = 0;
    BakeResult result = watch_ ? importers::rebake(options_, recent_) : bake(options_);
    for (const std::string& file : result.files) log_detail("read " + file);
    if (!result.bundle) {
      if (result.diagnostics.size() > 1 || options_.warnings_are_errors) {
        log_info("not baked: " + count_problems(result.diagnostics, options_));
      }
    } else if (const Result<> written = write(result)) {
      log_info("baked " + output_ + ": " + summary_of(*result.bundle, cached_));
    } else {
      log_error(written.error().message);
      result.bundle.reset();
    }
    return result;
  }

  // The bundle goes last, so that after any failure a build still sees it as out of date.
  Result<> write(const BakeResult& result) const {
    protect(result.files);
    Result<> written;
    if (!header_.empty()) {
      const std::string text = names_header(*result.bundle, importers::path_stem(output_));
      written = importers::write_if_changed(header_, text);
    }
    if (written && !depfile_.empty()) {
      written = importers::write_file(depfile_, depfile_text(output_, result));
    }
    if (written) written = importers::write_file(output_, result.bundle->bytes());
    if (written && !depfile_.empty()) outdate_folders(output_, result);
    return written;
  }

  BakeOptions options_;
  std::string output_;
  std::string depfile_;
  std::string header_;
  std::string shell_ = "30";
  std::string codec_ = "compact";
  int jobs_ = 0;
  bool no_meshes_ = false;
  bool watch_ = false;
  std::size_t cached_ = 0;
  importers::RecentClips recent_;
};

}  // namespace

std::unique_ptr<Command> bake_command() { return std::make_unique<Bake>(); }

}  // namespace animkiln::cli
