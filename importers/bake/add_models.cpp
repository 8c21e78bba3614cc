#include "importers/bake/add_models.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "importers/bake/check_tolerance.h"
#include "importers/bake/run_jobs.h"
#include "importers/check/checks.h"
#include "importers/compress/mesh_meter.h"
#include "importers/compress/rows/row_codec.h"
#include "importers/write/model_writer.h"

namespace animkiln::importers {
namespace {

struct ClipJob {
  const source::Model& model;
  const source::Clip& clip;
  CompressSettings settings;
  ClipKey key;
  CompressedClip result;
  bool cached = false;
  Result<> stored;
};

void compress(ClipJob& job, const std::string& cache_folder, const RecentClips* recent,
              const ForEach& share) {
  const ClipCache cache(cache_folder);
  const bool has_folder = !cache_folder.empty();
  if (has_folder || recent != nullptr) job.key = clip_key(job.model, job.clip, job.settings);
  std::optional<CompressedClip> found;
  if (recent != nullptr && recent->contains(job.key)) found = recent->at(job.key);
  if (!found && has_folder) found = cache.find(job.key);
  job.cached = found.has_value();
  job.result = found ? std::move(*found) : compress_clip(job.model, job.clip, job.settings, share);
  if (!job.cached && has_folder) job.stored = cache.store(job.key, job.result);
}

void compress_all(std::vector<ClipJob>& jobs, const BakeOptions& options,
                  const RecentClips* recent) {
  std::vector<double> sizes;
  sizes.reserve(jobs.size());
  for (const ClipJob& job : jobs) sizes.push_back(joint_frames(job.model, job.clip));

  std::mutex progress_mutex;
  std::size_t done = 0;
  run_jobs(sizes, joint_frames_in_flight, options.jobs,
           [&](std::size_t index, const ForEach& share) {
             ClipJob& job = jobs[index];
             compress(job, options.cache, recent, share);
             if (!options.on_progress) return;
             const std::lock_guard lock(progress_mutex);
             options.on_progress({job.model.name, job.clip.name, job.cached, ++done, jobs.size()});
           });
}

// One node's mesh comes in a piece for each material, so a repeated name is no cause for a warning.
void add_meshes(const source::Model& model, bool compact, BundleBuilder& builder) {
  std::set<std::string> images;
  std::set<std::string> taken;
  std::map<std::string, int> repeats;
  for (const source::Mesh& mesh : model.meshes) {
    const std::string& wanted = mesh.name.empty() ? model.joints[mesh.joint].name : mesh.name;
    std::string name = wanted;
    while (!taken.insert(name).second) name = fmt::format("{}#{}", wanted, ++repeats[wanted] + 1);
    builder.add(name, encode_mesh(mesh, compact), model.name);
    for (const source::Texture& texture : mesh.textures) {
      const auto image = model.images.find(texture.image);
      if (image != model.images.end() && images.insert(texture.image).second)
        builder.add(texture.image, encode(image->second), model.name);
    }
  }
}

}  // namespace

void add_models(std::span<const PreparedModel> models, const BakeOptions& options,
                BundleBuilder& builder, Diagnostics& diagnostics, RecentClips* recent) {
  std::vector<ClipJob> jobs;
  std::deque<MeshMeter> meters;
  for (const auto& [model, settings, compact_meshes] : models) {
    builder.add(model.name, encode_model(model));
    add_meshes(model, compact_meshes, builder);
    if (model.clips.empty()) continue;
    const MeshMeter& meter = meters.emplace_back(model);
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
      jobs.push_back({model, model.clips[clip], settings[clip]});
      if (!meter.empty()) jobs.back().settings.meshes = &meter;
    }
  }
  compress_all(jobs, options, recent);
  if (recent != nullptr) {
    recent->clear();
    for (const ClipJob& job : jobs) recent->emplace(job.key, job.result);
  }

  Result<> stored;
  for (ClipJob& job : jobs) {
    check_tolerance(job.model, job.clip, job.settings, job.result.errors, diagnostics);
    if (codec_of(job.result.bytes) != job.settings.codec) {
      diagnostics.warning("too-large-for-fast", place_in(job.model.file, "clip", job.clip.name),
                          fmt::format("its rows would pass {} MiB, so it has the compact codec",
                                      max_row_bytes >> 20),
                          "Cut it into shorter clips, or raise its tolerance.");
    }
    builder.add(job.clip.name, std::move(job.result), job.model.name);
    if (stored) stored = job.stored;
  }
  if (stored) return;
  diagnostics.warning("cache-not-written", {options.cache},
                      "clips could not be kept for the next bake: " + stored.error().message,
                      "Name a folder that can be written, on a disk with room.");
}

}  // namespace animkiln::importers
