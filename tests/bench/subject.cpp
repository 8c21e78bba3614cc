#include <animkiln/bundle_builder.h>

#include <stdexcept>

#include "importers/bake/run_jobs.h"
#include "importers/compress/compress.h"
#include "importers/write/model_writer.h"
#include "tests/bench/bench.h"

namespace animkiln::bench {
namespace {

std::vector<EncodedAsset> compress_all(const source::Model& model, ClipCodec codec,
                                       std::size_t threads) {
  std::vector<double> sizes;
  sizes.reserve(model.clips.size());
  for (const source::Clip& clip : model.clips)
    sizes.push_back(importers::joint_frames(model, clip));
  std::vector<EncodedAsset> clips(sizes.size());
  importers::run_jobs(sizes, importers::joint_frames_in_flight, threads,
                      [&](std::size_t index, const importers::ForEach& share) {
                        clips[index] = importers::compress_clip(model, model.clips[index],
                                                                {.codec = codec}, share);
                      });
  return clips;
}

}  // namespace

Subject make_subject(source::Model model, ClipCodec codec, std::size_t threads) {
  BundleBuilder builder;
  builder.add(model.name, importers::encode_model(model));
  for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
    builder.add(std::to_string(mesh), importers::encode_mesh(model.meshes[mesh]), model.name);
  }
  std::vector<EncodedAsset> encoded = compress_all(model, codec, threads);
  for (std::size_t clip = 0; clip < encoded.size(); ++clip) {
    builder.add(model.clips[clip].name, std::move(encoded[clip]), model.name);
  }
  const Result<Bundle> bundle = builder.finish(model.file);
  if (!bundle) throw std::runtime_error(bundle.error().message);

  Subject subject{*bundle, *bundle->model(model.name)};
  for (const source::Clip& clip : model.clips) {
    if (clip.duration >= time_epsilon) subject.clips.push_back(*subject.model.clip(clip.name));
  }
  if (subject.clips.empty())
    throw std::runtime_error(model.file + ": has no clip that moves; add some with --animations");
  subject.source = std::make_shared<source::Model>(std::move(model));
  subject.codec = codec;
  return subject;
}

}  // namespace animkiln::bench
