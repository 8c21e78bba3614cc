#include <animkiln/c_api.h>

#include <array>
#include <cstring>

#include "tests/support/near.h"
#include "tests/support/paths.h"

namespace animkiln::test {
namespace {

struct CGame {
  AkBundle bundle{};
  AkWorld world{};
  AkEntity hero{};
  std::size_t count = 0;

  static std::string path() { return source_path("tests/golden/v2/everything.akb"); }
  static bool says(std::string_view words) {
    return std::string_view(ak_last_error()).find(words) != std::string_view::npos;
  }

  CGame() {
    REQUIRE(ak_open_bundle(path().c_str(), &bundle) == ak_ok);
    REQUIRE(ak_create_world(nullptr, &world) == ak_ok);
    REQUIRE(ak_spawn_model(world, bundle, "hero", nullptr, &hero) == ak_ok);
  }
  ~CGame() {
    ak_destroy_world(world);
    ak_close_bundle(bundle);
  }
  CGame(const CGame&) = delete;
  CGame& operator=(const CGame&) = delete;

  AkAnimator animator() const {
    AkAnimator status{};
    REQUIRE(ak_animator(world, hero, &status, sizeof status) == ak_ok);
    return status;
  }
};

TEST_CASE_FIXTURE(CGame,
                  "c api: null and stale handles are errors, even once their place is used again") {
  CHECK(ak_update({}, 0.1) == ak_stale_handle);
  CHECK(ak_verify_bundle({}) == ak_stale_handle);
  CHECK(ak_stop(world, {}) == ak_stale_handle);
  CHECK(ak_update({bundle.id + 12345}, 0.1) == ak_stale_handle);

  AkEntity next{};
  REQUIRE(ak_destroy_entity(world, hero) == ak_ok);
  REQUIRE(ak_spawn_model(world, bundle, "hero", nullptr, &next) == ak_ok);
  CHECK(ak_play(world, hero, bundle, "walk", nullptr) == ak_stale_handle);
  CHECK(says("destroyed"));

  const AkWorld old_world = world;
  const AkBundle old_bundle = bundle;
  REQUIRE(ak_destroy_world(world) == ak_ok);
  REQUIRE(ak_close_bundle(bundle) == ak_ok);
  REQUIRE(ak_create_world(nullptr, &world) == ak_ok);
  REQUIRE(ak_open_bundle(path().c_str(), &bundle) == ak_ok);
  CHECK(ak_destroy_world(old_world) == ak_stale_handle);
  CHECK(ak_is_alive(old_world, next) == 0);
  CHECK(ak_spawn_model(world, old_bundle, "hero", nullptr, &next) == ak_stale_handle);
}

TEST_CASE_FIXTURE(CGame, "c api: mistakes give a status, and a message that names the cause") {
  AkBundle other{};
  CHECK(ak_open_bundle("nowhere.akb", &other) == ak_failed);
  CHECK(says("nowhere.akb"));
  CHECK(ak_open_bundle(nullptr, &other) == ak_invalid_argument);
  CHECK(ak_play(world, hero, bundle, "wlak", nullptr) == ak_failed);
  CHECK(says("wlak"));
  CHECK(ak_spawn_model(world, bundle, "hero", nullptr, nullptr) == ak_invalid_argument);
  CHECK(ak_joints(bundle, 1000, nullptr, 0, 0, &count) == ak_invalid_argument);
}

TEST_CASE_FIXTURE(CGame, "c api: what C++ would pass over in silence is an error") {
  for (const AkStatus status :
       {ak_update(world, NAN), ak_set_speed(world, hero, NAN), ak_seek(world, hero, INFINITY),
        ak_set_parameter(world, hero, "speed", NAN), ak_set_layer_weight(world, hero, 99, 1),
        ak_clear_layer(world, hero, 99, 0), ak_remove_ik(world, hero, 0),
        ak_stop_player(world, hero, 4), ak_set_ground(world, hero, 99, 0, nullptr),
        ak_clear_morph(world, hero, nullptr)})
    CHECK(status == ak_invalid_argument);

  AkIkGoal goal;
  ak_ik_goal_defaults(&goal, sizeof goal);
  goal.kind = ak_ik_look_at;
  goal.joints[0] = "head";
  REQUIRE(ak_create_entity(world, nullptr, &goal.target_entity) == ak_ok);
  REQUIRE(ak_destroy_entity(world, goal.target_entity) == ak_ok);
  CHECK(ak_add_ik(world, hero, &goal, nullptr) == ak_stale_handle);
}

TEST_CASE_FIXTURE(CGame,
                  "c api: a world lets go of a bundle that was released, once it is unused") {
  REQUIRE(ak_release_bundle(world, bundle) == ak_ok);
  for (const std::int32_t expected : {1, 0}) {
    std::int32_t holds = -1;
    REQUIRE(ak_update(world, 0.1) == ak_ok);
    CHECK(ak_holds_bundle(world, bundle, &holds) == ak_ok);
    CHECK(holds == expected);
    ak_destroy_entity(world, hero);
  }
}

TEST_CASE_FIXTURE(CGame, "c api: a list gives its length, and never passes the end of its buffer") {
  const std::size_t joints = must(must(Bundle::open(path())).model("hero")).joint_count();
  CHECK(ak_joint_matrices(world, &hero, 1, nullptr, 0, &count) == ak_ok);
  CHECK(count == joints);
  std::vector<AkMatrix> matrices(joints, AkMatrix{{{7}}});
  CHECK(ak_joint_matrices(world, &hero, 1, matrices.data(), joints - 1, &count) ==
        ak_buffer_too_small);
  CHECK(count == joints);
  CHECK(matrices.back().rows[0][0] == 7);
  CHECK(ak_joint_matrices(world, &hero, 1, matrices.data(), joints, &count) == ak_ok);
  CHECK(matrices.back().rows[0][0] != 7);
}

TEST_CASE_FIXTURE(CGame, "c api: programs built for smaller or larger structs both work") {
  AkPlayOptions older;
  std::memset(&older, 0xFF, sizeof older);
  REQUIRE(ak_play_options_defaults(&older, offsetof(AkPlayOptions, fade)) == ak_ok);
  CHECK(older.loop == -1);
  CHECK(older.inertial == ~0U);
  older.speed = 2;
  REQUIRE(ak_play(world, hero, bundle, "idle", &older) == ak_ok);
  REQUIRE(ak_update(world, 0.25) == ak_ok);
  CHECK(animator().time == doctest::Approx(0.5));

  struct {
    AkPlayOptions known;
    std::uint64_t later;
  } newer{{}, 9};
  REQUIRE(ak_play_options_defaults(&newer.known, sizeof newer) == ak_ok);
  CHECK(newer.later == 0);
  CHECK(ak_play(world, hero, bundle, "idle", &newer.known) == ak_ok);
  newer.later = 1;
  CHECK(ak_play(world, hero, bundle, "idle", &newer.known) == ak_invalid_argument);

  AkAnimator status{.phase = -5};
  REQUIRE(ak_animator(world, hero, &status, offsetof(AkAnimator, phase)) == ak_ok);
  CHECK(status.phase == -5);
}

TEST_CASE_FIXTURE(CGame, "c api: a reload keeps what plays, and the old bundle can be closed") {
  REQUIRE(ak_play(world, hero, bundle, "fighter", nullptr) == ak_ok);
  REQUIRE(ak_set_parameter(world, hero, "attack", 1) == ak_ok);
  REQUIRE(ak_update(world, 0.25) == ak_ok);
  AkBundle fresh{};
  REQUIRE(ak_load_bundle(path().c_str(), &fresh) == ak_ok);
  REQUIRE(ak_reload(world, bundle, fresh) == ak_ok);
  REQUIRE(ak_close_bundle(std::exchange(bundle, fresh)) == ak_ok);
  REQUIRE(ak_update(world, 0.25) == ak_ok);
  const AkString state = animator().state;
  CHECK(std::string_view(state.data, state.size) == "first");
  std::int32_t cuts = 0;
  CHECK(ak_in_window(world, hero, "cut", &cuts) == ak_ok);
  CHECK(cuts == 1);
}

TEST_CASE_FIXTURE(CGame, "c api: a compact mesh's stream is what a GPU would read") {
  std::uint32_t model = 0, mesh = 0;
  REQUIRE(ak_find_asset(bundle, "model", "hero", -1, &model) == ak_ok);
  const std::string name(must(Bundle::open(path())).assets(Mesh::asset_kind).front().name());
  REQUIRE(ak_find_asset(bundle, "mesh", name.c_str(), static_cast<std::int32_t>(model), &mesh) ==
          ak_ok);
  AkStream stream{};
  REQUIRE(ak_mesh_stream(bundle, mesh, ak_positions, &stream, sizeof stream) == ak_ok);
  REQUIRE(stream.format == ak_unorm16);
  std::vector<float> numbers(3 * stream.count);
  REQUIRE(ak_read_mesh(bundle, mesh, ak_positions, numbers.data(), numbers.size(), &count) ==
          ak_ok);
  std::array<std::uint16_t, 3> last{};
  std::memcpy(last.data(),
              static_cast<const char*>(stream.bytes) + (stream.count - 1) * stream.stride,
              sizeof last);
  CHECK(numbers.back() == doctest::Approx(last[2] / 65535.0 * stream.scale.z + stream.offset.z));
}

}  // namespace
}  // namespace animkiln::test
