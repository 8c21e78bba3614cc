#include <animkiln/bundle.h>
#include <animkiln/bundle_builder.h>
#include <animkiln/pose.h>

#include <algorithm>
#include <cstring>

#include "schemas/bundle_generated.h"
#include "tests/support/allocations.h"
#include "tests/support/near.h"
#include "tests/support/paths.h"
#include "tests/support/rig.h"

namespace animkiln::test {
namespace {

TestRig walker(const std::string& name = "rig") {
  TestRig rig = stick_figure();
  rig.name = name;
  rig.clips = {
      {.name = "walk",
       .motion = [](float time, RigPose& pose) { pose.joints[stick::hand].position.x += time; },
       .events = {{0.5, "step", 2.0F}}},
      {.name = name + "_only"}};
  return rig;
}

std::vector<std::byte> bytes_of(const Bundle& bundle) {
  return {bundle.bytes().begin(), bundle.bytes().end()};
}

std::string_view text_of(const Bundle& bundle) {
  return {reinterpret_cast<const char*>(bundle.bytes().data()), bundle.bytes().size()};
}

template <class T>
doctest::String failure(const Result<T>& result) {
  return result.error().message.c_str();
}

TEST_CASE("bundle: a mapped file, a loaded one and the caller's bytes give the same assets") {
  const Bundle made = walker().bundle();
  const ScratchFolder folder;
  const std::string path = folder.write("héros [1].akb", text_of(made));
  for (const Bundle& bundle :
       {must(Bundle::open(path)), must(Bundle::load(path)), must(Bundle::view(made.bytes()))}) {
    must(bundle.verify());
    CHECK(bundle.content_hash() == made.content_hash());
    const Model model = must(bundle.model("rig"));
    CHECK(model.find_joint("hand") == stick::hand);
    CHECK(model.subtree_ends()[stick::knee] == stick::spine);
    CHECK(must(bundle.clip("walk")).event(0).value == 2.0F);
  }
}

TEST_CASE("bundle: views point into the bytes, and opening builds nothing for each asset") {
  const auto allocations_to_open = [](std::size_t clips) {
    TestRig rig = stick_figure();
    for (std::size_t i = 0; i < clips; ++i) rig.clips.push_back({.name = std::to_string(i)});
    const Bundle made = rig.bundle();
    const std::size_t before = allocation_count();
    const Result<Bundle> bundle = Bundle::view(made.bytes());
    const Result<Clip> clip = bundle->clip("1");
    const std::size_t allocations = allocation_count() - before;
    CHECK(clip->bytes().data() > made.bytes().data());
    CHECK(clip->bytes().data() < made.bytes().data() + made.bytes().size());
    return allocations;
  };
  CHECK(allocations_to_open(2) == allocations_to_open(40));
}

TEST_CASE("bundle: a file that cannot be used is named, with the cause") {
  const Bundle made = walker().bundle();
  const ScratchFolder folder;
  std::string newer(text_of(made));
  const auto* stamp =
      reinterpret_cast<const std::byte*>(schema::GetBundle(made.bytes().data())->stamp());
  newer[stamp - made.bytes().data() + 12] = 7;
  const std::pair<std::string, const char*> cases[] = {
      {folder.path("gone.akb"), "cannot be opened"},
      {folder.path(), "is a folder"},
      {folder.write("empty.akb", ""), "is empty"},
      {folder.write("model.akb", "glTF is another kind of file"), "is not an animkiln bundle"},
      {folder.write("half.akb", text_of(made).substr(0, 500)), "is cut off"},
      {folder.write("newer.akb", newer),
       "format version 7, but this animkiln reads up to version 2"}};
  for (const auto& [path, cause] : cases) {
    for (const Result<Bundle>& opened : {Bundle::open(path), Bundle::load(path)}) {
      CHECK(opened.error().message.starts_with(path + ": "));
      CHECK(failure(opened) == doctest::Contains(cause));
    }
  }
  CHECK(failure(Bundle::view(made.bytes().subspan(4))) == doctest::Contains("aligned"));
}

TEST_CASE("bundle: every truncation is refused, and every changed byte is noticed") {
  const std::vector<std::byte> whole = bytes_of(walker().bundle());
  std::size_t accepted = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    accepted += Bundle::adopt({whole.begin(), whole.begin() + at}).ok();
    std::vector<std::byte> changed = whole;
    changed[at] ^= std::byte{0x10};
    const Result<Bundle> bundle = Bundle::adopt(std::move(changed));
    accepted += bundle && bundle->verify();
  }
  CHECK(accepted == 0);
}

TEST_CASE("bundle: a damaged clip that passes its look-up still samples within the pose") {
  const Bundle made = walker().bundle();
  const std::span<const std::byte> clip_bytes = must(made.clip("walk")).bytes();
  const Model model = must(made.model("rig"));
  constexpr float guard = 123;
  std::vector<float> values(LocalPose::size_for(model) + 65536, guard);
  std::size_t refused = 0;
  for (std::size_t at = 0; at < std::min<std::size_t>(clip_bytes.size(), 400); ++at) {
    for (const std::byte flip : {std::byte{1}, std::byte{0x80}}) {
      std::vector<std::byte> changed = bytes_of(made);
      changed[clip_bytes.data() - made.bytes().data() + at] ^= flip;
      const Bundle bundle = must(Bundle::adopt(std::move(changed)));
      const Result<Clip> clip = bundle.clip("walk");
      refused += !clip;
      if (clip) sample_clip(model, *clip, 0.7, LocalPose(model, values));
    }
  }
  CHECK(refused > 0);
  CHECK(std::count(values.begin() + LocalPose::size_for(model), values.end(), guard) == 65536);
}

TEST_CASE("bundle: a name that is missing or ambiguous says what to ask for") {
  BundleBuilder builder;
  walker("hero").add_to(builder);
  walker("foe").add_to(builder);
  const Bundle bundle = must(builder.finish("two.akb"));
  CHECK(failure(bundle.model("heor")) == "two.akb: has no model \"heor\"; did you mean \"hero\"?");
  CHECK(failure(bundle.clip("walk")) == doctest::Contains("in both \"foe\" and \"hero\""));
  CHECK(must(bundle.clip("foe_only")).owner() == must(bundle.model("foe")));
  const Model hero = must(bundle.model("hero"));
  CHECK(must(hero.clip("walk")).owner() == hero);
  CHECK_FALSE(hero.clip("foe_only"));
  CHECK(bundle.assets(Clip::asset_kind, &hero).size() == 2);
  CHECK(failure(Clip::from(hero)) == doctest::Contains("is no clip"));
}

TEST_CASE("bundle: the builder's bytes do not depend on order, and it refuses clashes") {
  BundleBuilder builder;
  walker("a").add_to(builder);
  walker("b").add_to(builder);
  const Bundle one = must(builder.finish());
  walker("b").add_to(builder);
  walker("a").add_to(builder);
  CHECK((bytes_of(must(builder.finish())) == bytes_of(one)));

  walker().add_to(builder);
  walker().add_to(builder);
  CHECK(failure(builder.finish()) == doctest::Contains("is there twice"));
  builder.add("walk", {Clip::asset_kind, {}}, "nobody");
  CHECK(failure(builder.finish()) == doctest::Contains("model that is missing"));
  CHECK(must(builder.finish()).assets().empty());
}

TEST_CASE("bundle: a kind from a later release is carried, and passes unread") {
  BundleBuilder builder;
  walker().add_to(builder);
  builder.add("new", {make_asset_kind("ZZZZ"), std::vector<std::byte>(5)});
  const Bundle bundle = must(builder.finish());
  CHECK(bundle.verify());
  CHECK(must(bundle.find(make_asset_kind("ZZZZ"), "new")).bytes().size() == 5);
}

#ifdef __linux__
std::size_t resident_file_bytes() {
  const std::string status = read_file("/proc/self/status");
  return std::stoul(status.substr(status.find("RssFile:") + 8)) * 1024;
}

TEST_CASE("bundle: playing one clip of a mapped bundle leaves the rest on disk") {
  const Bundle small = walker().bundle();
  const std::span<const std::byte> walk = must(small.clip("walk")).bytes();
  EncodedAsset padded{Clip::asset_kind, {walk.begin(), walk.end()}};
  padded.bytes.resize(50'000);
  BundleBuilder builder;
  walker().add_to(builder);
  for (int i = 0; i < 3'000; ++i) builder.add(std::to_string(i), padded, "rig");
  const ScratchFolder folder;
  const std::string path = folder.write("large.akb", text_of(must(builder.finish())));

  const std::size_t before = resident_file_bytes();
  const Bundle bundle = must(Bundle::open(path));
  const Model model = must(bundle.model("rig"));
  std::vector<float> values(LocalPose::size_for(model));
  REQUIRE(sample_clip(model, must(bundle.clip("1234")), 0.5, LocalPose(model, values)));
  CHECK(resident_file_bytes() < before + bundle.bytes().size() / 10);
}
#endif

}  // namespace
}  // namespace animkiln::test
