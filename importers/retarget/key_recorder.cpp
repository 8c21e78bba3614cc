#include "importers/retarget/key_recorder.h"

#include <algorithm>
#include <cmath>

#include "importers/compress/compress.h"

namespace animkiln::importers {

using Path = source::Channel::Path;

Keyframes keyframes_of(const source::Clip& clip) {
  const double rate = frame_rate(clip), near = 0.02 / rate;
  Keyframes frames;
  const auto add = [&](double time, double sample_time) {
    frames.times.push_back(time);
    frames.sample_times.push_back(sample_time);
  };
  auto step = clip.steps.begin();
  for (double frame = 0; frames.times.empty() || frames.times.back() < clip.duration; ++frame) {
    const double time =
        frame > 0 && frame / rate > clip.duration - near ? clip.duration : frame / rate;
    for (; frame > 0 && step != clip.steps.end() && *step <= std::min(time + near, clip.duration);
         ++step) {
      add(*step, std::max(*step - 1e-7, frames.times.back()));
      add(*step, *step);
    }
    const bool is_end = time == clip.duration && (frame == 0 || frames.times.back() < time);
    if (frame == 0 || is_end || frames.times.back() < time - near) add(time, time);
  }
  return frames;
}

KeyRecorder::KeyRecorder(const ReferencePose& reference, const Wiring& wiring,
                         const std::vector<int>& morphs, const std::vector<int>& turned,
                         const std::vector<int>& moved)
    : reference_(reference) {
  std::vector<bool> turns(wiring.drivers.size()), moves(wiring.drivers.size());
  for (const int joint : turned) turns[joint] = true;
  for (const int joint : moved) moves[joint] = true;
  for (int joint = reference.size(); joint-- > 0;) {
    const Driver& driver = wiring.drivers[joint];
    if (moves[joint] || driver.slides || driver.place_offset) {
      tracks_.push_back({{.path = Path::position, .joint = joint}});
    }
    if (!turns[joint] && driver.from < 0) continue;
    tracks_.push_back({{.path = Path::rotation, .joint = joint, .width = 4}});
    // The joints above it must stand as in the reference pose, which the rest pose need not be.
    if (reference.parent(joint) >= 0) turns[reference.parent(joint)] = true;
  }
  for (std::size_t morph = 0; morph < morphs.size(); ++morph) {
    if (morphs[morph] < 0) continue;
    tracks_.push_back({{.path = Path::morphs, .first_morph = morph, .width = 1}, morphs[morph]});
  }
}

void KeyRecorder::add(const TargetPose& pose, const std::vector<double>& source_morphs) {
  for (auto& [channel, source_morph, values] : tracks_) {
    const int joint = channel.joint;
    if (channel.path == Path::rotation) {
      const Quat q = source::to_runtime(reference_.local_rotation(joint, pose.rotations));
      values.insert(values.end(), {q.x, q.y, q.z, q.w});
    } else if (channel.path == Path::position) {
      const Vec3 p = source::to_runtime(reference_.local_position(joint, pose.slides[joint]));
      values.insert(values.end(), {p.x, p.y, p.z});
    } else {
      values.push_back(static_cast<float>(source_morphs[source_morph]));
    }
  }
}

Sampler KeyRecorder::finish(const std::vector<double>& times, source::Pose rest) {
  const auto shared_times = std::make_shared<const std::vector<double>>(times);
  std::vector<source::Channel> channels;
  for (Track& track : tracks_) {
    track.channel.times = shared_times;
    track.channel.values = std::make_shared<const std::vector<float>>(std::move(track.values));
    channels.push_back(std::move(track.channel));
  }
  return make_keyed_clip(std::move(channels), std::make_shared<const source::Pose>(std::move(rest)))
      .sample;
}

}  // namespace animkiln::importers
