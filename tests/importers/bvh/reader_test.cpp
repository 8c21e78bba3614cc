#include "tests/importers/loaded_model.h"

namespace animkiln::test {
namespace {

using doctest::Contains;

const std::string skeleton = R"(HIERARCHY
ROOT hips { OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation
  JOINT arm { OFFSET 1 0 0
    CHANNELS 3 Zrotation Yrotation Xrotation
    End Site { OFFSET 0 2 0 } }
  JOINT arm { OFFSET -1 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site { OFFSET 0 2 0 } } }
MOTION
)";
const std::string frames = "0 1 0 0 0 0  0 0 0  0 0 0\n0 1 4 0 0 0  90 0 90  90 0 90\n";

LoadedModel load_bvh(const std::string& header, const std::string& values = frames) {
  return load_bytes(skeleton + header + '\n' + values, "Jump.BVH");
}

TEST_CASE("bvh: every joint and end site is kept, and channels turn in their own order") {
  const LoadedModel read = load_bvh("Frames: 2\nFrame Time: .0083333");
  CHECK(read.joint_names() == "hips arm EndSite_arm arm#2 EndSite_arm#2");
  CHECK(read.model().meshes.empty());
  const source::Clip& clip = read.clip("Jump");
  CHECK(clip.rate == 120);
  CHECK(clip.duration == 1.0 / 120);
  CHECK(read.matrix(0, clip.duration / 2).position() == near(Vec3{0, 1, 2}));
  CHECK(read.matrix(2, clip.duration).position() == near(Vec3{1, 1, 6}));
  CHECK(read.matrix(4, clip.duration).position() == near(Vec3{-3, 1, 4}));
  CHECK(load_bvh("Frames: 2\nFrame Time: .0333667").model().clips[0].rate ==
        doctest::Approx(29.97));
}

TEST_CASE("bvh: damaged motion ends in an error that names the file and the line") {
  CHECK(load_bvh("Frames: 4\nFrame Time: .01").text() ==
        Contains("Jump.BVH:11:9: error[damaged-file]: the file claims 4 frames, but holds 2"));
  CHECK(load_bvh("Frames: 2000000000\nFrame Time: .01").text() ==
        Contains("error[damaged-file]: the file claims 2000000000 frames"));
  CHECK(load_bvh("Frames: -2\nFrame Time: .01").text() == Contains("a count of frames"));
  CHECK(load_bvh("Frames: 2\nFrame Time: 0").text() == Contains("Frame Time"));
  for (const std::string word : {"nan", "-1.#IND00", "1e39", "1e999"}) {
    CHECK(load_bvh("Frames: 1\nFrame Time: .01", word + " 0 0 0 0 0 0 0 0 0 0 0").text() ==
          Contains(":13:1: error[not-finite]"));
  }
  CHECK(load_bvh("Frames: 1\nFrame Time: .01", "0 1x 0 0 0 0 0 0 0 0 0 0").text() ==
        Contains(":13:3: error[damaged-file]: expected a number, but found \"1x\""));

  std::string long_take =
      "HIERARCHY ROOT a { CHANNELS 1 Xposition } MOTION Frames: 1000002 "
      "Frame Time: .01\n";
  for (int i = 0; i < 1'000'002; ++i) long_take += "0\n";
  CHECK(load_bytes(long_take, "long.bvh").codes() == "too-many-frames");
}

TEST_CASE("bvh: a damaged hierarchy ends in an error, however deep") {
  std::string deep = "HIERARCHY ROOT a { ";
  for (int i = 0; i < 200'000; ++i) deep += "JOINT a { ";
  CHECK(load_bytes(deep, "deep.bvh").text() == Contains("error[damaged-file]: the file ends"));
  CHECK(load_bytes(deep + std::string(200'001, '}'), "deep.bvh").codes() == "too-many-joints");
  CHECK(load_bytes("HIERARCHY ROOT a { CHANNELS 2 Xrotation Wrotation }", "a.bvh").text() ==
        Contains("found \"Wrotation\""));
  CHECK(load_bytes("HIERARCHY ROOT a { CHANNELS 1 Xrotation Yrotation }", "a.bvh").text() ==
        Contains("states 1 channels, but lists 2"));
  CHECK(load_bytes("HIERARCHY ROOT " + std::string(1025, 'a') + " { }", "a.bvh").text() ==
        Contains("limit of 1024 bytes"));
}

/// One joint that is at the X and Y of each row, at ten frames a second.
LoadedModel load_rows(int stated, const std::string& rows) {
  return load_bytes("HIERARCHY\nROOT a { CHANNELS 2 Xposition Yposition }\nMOTION\nFrames: " +
                        std::to_string(stated) + "\nFrame Time: 0.1\n" + rows,
                    "a.bvh");
}

TEST_CASE("bvh: a row of the wrong length never shifts the frames after it") {
  for (const char* rows : {"1 2 9\n3 4 9\n5 6 9", "1 2 9\n3 4\n5 6", "1 2 9 9\n3 4 9 9\n5 6 9 9"}) {
    const LoadedModel read = load_rows(3, rows);
    CHECK(read.codes() == "row-length");
    CHECK(read.text() == Contains("a.bvh:6:1: warning"));
    CHECK(read.local(0, 0.1).position == near(Vec3{3, 4, 0}));
    CHECK(read.local(0, 0.2).position == near(Vec3{5, 6, 0}));
  }
  CHECK(load_rows(3, "1 2\n3\n5 6").text() ==
        Contains("a.bvh:7:1: error[damaged-file]: the row has 1 numbers"));
  CHECK(load_rows(3, "1 2 9\n3\n5 6").codes() == "row-length damaged-file");
  CHECK(load_rows(2, "1\n3").codes() == "damaged-file");
}

TEST_CASE("bvh: frames may be wrapped over lines, or share one") {
  for (const char* rows : {"1\n2\n3\n4\n5\n6", "1 2 3 4 5 6", "1 2\n\n3\n4\n5 6\n\x1A"}) {
    const LoadedModel read = load_rows(3, rows);
    CHECK(read.codes() == "");
    CHECK(read.local(0, 0.2).position == near(Vec3{5, 6, 0}));
  }
  CHECK(load_rows(3, "1 2 3\n4 5 6").codes() == "row-length");
}

TEST_CASE("bvh: a frame count that disagrees with the rows is a warning") {
  for (const auto& [stated, duration] : {std::pair{2, 0.1}, {4, 0.2}, {0, 0.2}}) {
    const LoadedModel read = load_rows(stated, "1 2\n3 4\n5 6\n");
    CHECK(read.codes() == "frame-count");
    CHECK(read.clip("a").duration == duration);
  }
  CHECK(load_rows(1, "1 2\nend of take").codes() == "frame-count");
  CHECK(load_rows(0, "").clip("a").duration == 0);
  const LoadedModel bare = load_bytes("HIERARCHY ROOT a { }", "a.bvh");
  CHECK(bare.codes() == "frame-count");
  CHECK(bare.model().clips.empty());
}

TEST_CASE("bvh: any joint may have any channels, and a file several roots") {
  const LoadedModel read = load_bytes(R"(HIERARCHY
ROOT a { OFFSET 1 2 3 CHANNELS 4 Yscale Zrotation Yposition Xscale
  JOINT b { OFFSET 1 1 1 CHANNELS 3 Zposition Xposition Yposition
    JOINT fixed { OFFSET 1 0 0 CHANNELS 0 } } }
ROOT prop { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Zrotation End Site { OFFSET 1 0 0 } }
MOTION Frames: 1 Frame Time: 0
3 90 5 2  7 1 1  90 90 90)",
                                      "a.bvh");
  CHECK(read.codes() == "");
  CHECK(read.joint_names() == "a b fixed prop EndSite_prop");
  CHECK(read.model().joints[3].parent == -1);
  CHECK(read.clip("a").animated_joints == std::vector<int>{0, 1, 2, 3});
  CHECK(read.local(0, 0).scale == near(Vec3{2, 3, 1}));
  CHECK(read.matrix(1, 0).position() == near(Vec3{1 - 3, 5 + 2, 3 + 7}));
  CHECK(read.matrix(4, 0).position() == near(Vec3{0, 0, 1}));
}

TEST_CASE("bvh: spelling, spacing and encoding change nothing") {
  const std::string plain =
      "# exported\nhierarchy\nRoot\tBip01 L Thigh \n{\noffset 0 0 0\nchannels 1 ZROTATION\n"
      "joint rig:toe{L}{OFFSET +1,5 0 1e-999 End site\n{Offset .5 0 0}}}\n"
      "Motion\nframes:2\nframe time :\t0,5\n0\n90\n";
  std::string windows, old_mac, wide = "\xFF\xFE";
  for (const char c : plain) {
    windows += c == '\n' ? "\r\n" : std::string(1, c);
    old_mac += c == '\n' ? '\r' : c;
    wide += {c, '\0'};
  }
  for (const std::string& bytes : {plain, "\xEF\xBB\xBF" + windows, old_mac, wide}) {
    const LoadedModel read = load_bytes(bytes, "a.bvh");
    CHECK(read.codes() == "");
    CHECK(read.joint_names() == "Bip01 L Thigh rig:toe{L} EndSite_rig:toe{L}");
    CHECK(read.matrix(2, 0.5).position() == near(Vec3{0, 2, 0}));
  }
  CHECK(load_bytes("HIERARCHY\rROOT H\xFC"
                   "fte\r{\r}",
                   "a.bvh")
            .joint_names() ==
        "H\xC3\xBC"
        "fte");
}

}  // namespace
}  // namespace animkiln::test
