#include <animkiln/image.h>

#include <algorithm>
#include <filesystem>

#include "cli/inspect/poser.h"
#include "cli/preview/files/encoders.h"
#include "tests/cli/performer.h"
#include "tests/cli/pictures.h"
#include "tests/importers/fbx/fbx_file.h"
#include "tests/importers/gltf/fixture.h"

namespace animkiln::test {
namespace {

/// Red at the top left, green at the top right, and blue below.
std::string flag_png() {
  Image image({16, 16}, {0, 0, 255});
  image.fill(0, 0, {8, 8}, {255, 0, 0});
  image.fill(8, 0, {8, 8}, {0, 255, 0});
  return preview::encode_png(image);
}

struct Atelier : Project {
  /// A square that faces +Z, under a joint that carries a second, small one 3 m to its right.
  void write_card(const std::string& attributes, const std::string& image = "flag.png") const {
    GltfFixture file;
    file.floats("VEC3", {0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0});
    file.floats("VEC2", {0, 0, 0, 1, 1, 1, 1, 0});
    file.floats("VEC3", {1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1});
    file.floats("VEC4", {1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1});
    file.integers("SCALAR", 5121, bytes_of<std::uint8_t>({0, 1, 2, 0, 2, 3}));
    file.keys(1, "translation", {0, 1}, {3, 0, 0, 3, 1, 0});
    file.end_clip("rise");
    write(
        "card.gltf",
        file.gltf(
            "'nodes':[{'name':'card','mesh':0,'children':[1]},"
            "{'name':'badge','mesh':1,'translation':[3,0,0],'scale':[0.2,0.2,0.2]}],"
            "'meshes':[{'primitives':[{'indices':4,'material':0,'attributes':{'POSITION':0," +
            attributes +
            "}}]},"
            "{'primitives':[{'indices':4,'material':1,'attributes':{'POSITION':0}}]}],"
            "'materials':[{'name':'cloth','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}},"
            "{'name':'gold','pbrMetallicRoughness':{'baseColorFactor':[1,1,0,1]}}],"
            "'textures':[{'source':0}],'images':[{'uri':'" +
            image + "'}]"));
    write("flag.png", flag_png());
  }

  Image picture(const std::string& arguments) const {
    ok("animkiln preview " + arguments + " --view front --size 200 --frames 1 -o look.png");
    return read_movie(path("look.png")).frames.at(0);
  }
  Bundle bundle(const std::string& name) const { return must(Bundle::load(path(name))); }
};

bool is_gold(Rgb p) { return p.r > 150 && p.g > 150 && p.b < 110; }

void check_flag(const Image& image) {
  const Region red = find_pixels(image, is_red), green = find_pixels(image, is_green),
               blue = find_pixels(image, is_blue);
  CHECK(red.count > 100);
  CHECK(green.count == near(red.count, red.count / 3.0));
  CHECK(red.high.x <= green.low.x);
  CHECK(red.high.y <= blue.low.y);
}

TEST_CASE_FIXTURE(Atelier,
                  "textures: a bundle names them, and holds them as they were only on request") {
  write_card("'TEXCOORD_0':1,'COLOR_0':2,'TANGENT':3");
  ok("animkiln bake card.gltf -o plain.akb && animkiln bake card.gltf --textures -o full.akb "
     "--depfile full.d");
  const Mesh mesh = must(bundle("plain.akb").find<Mesh>("card"));
  CHECK(mesh.texture(0).image == "flag.png");
  CHECK(bundle("plain.akb").assets(EncodedImage::asset_kind).empty());
  std::array<float, 4> last{};
  mesh.read(MeshAttribute::color, last, 3);
  CHECK(last == std::array<float, 4>{0, 0, 1, 1});
  mesh.read(MeshAttribute::tangent, last, 3);
  CHECK(last == std::array<float, 4>{1, 0, 0, -1});

  const EncodedImage image = must(bundle("full.akb").find<EncodedImage>("flag.png"));
  CHECK(image.media_type() == "image/png");
  CHECK(std::string(reinterpret_cast<const char*>(image.file().data()), image.file().size()) ==
        flag_png());
  CHECK(contains(read("full.d"), "flag.png"));
}

TEST_CASE_FIXTURE(Atelier,
                  "textures: one that is missing, damaged or outside the project is a warning") {
  const ScratchFolder elsewhere;
  write("cut.png", flag_png().substr(0, 60));
  const std::string outside =
      std::filesystem::relative(elsewhere.write("far.png", flag_png()), path());
  for (const std::string& image : {std::string("gone.png"), std::string("cut.png"), outside}) {
    write_card("'TEXCOORD_0':1", image);
    const Run baked = run("animkiln bake card.gltf --textures -o card.akb");
    CHECK(baked.status == 0);
    CHECK_MESSAGE(contains(baked.err, "warning[bad-image]"), baked.err);
    CHECK(find_pixels(picture("card.akb --model card"), is_green).count == 0);
  }
  check_flag(picture("card.gltf --allow-outside --hide badge"));
}

TEST_CASE_FIXTURE(
    Atelier,
    "preview: a texture is the right way up, from glTF, FBX, a compact bundle and an export") {
  write_card("'TEXCOORD_0':1");
  check_flag(picture("card.gltf --hide badge"));
  ok("animkiln bake card.gltf --textures --compact-meshes -o small.akb");
  check_flag(picture("small.akb --model card --hide 'b*'"));
  ok("animkiln export small.akb --hide badge -o out.glb");
  check_flag(picture("out.glb"));

  FbxFile file;
  FbxRecord& node = file.node("card", nullptr, "Mesh");
  FbxRecord& layer = file.geometry(node, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {{0, 1, 2, 3}})
                         .add("LayerElementUV");
  layer.add("MappingInformationType", {"ByPolygonVertex"});
  layer.add("ReferenceInformationType", {"Direct"});
  layer.array("UV", 'd', {0, 0, 1, 0, 1, 1, 0, 1});
  FbxRecord& texture = file.object("Texture", "flag", "");
  texture.add("RelativeFilename", {"C:\\art\\flag.png"});
  file.connect(texture, &file.part(node, "Material", "cloth", ""), "DiffuseColor");
  write("beside.fbx", file.bytes(Encoding::binary));
  check_flag(picture("beside.fbx"));

  FbxRecord& video = file.part(texture, "Video", "flag", "Clip");
  video.add("RelativeFilename", {"inside.png"});
  video.add("Content", {flag_png()});
  write("inside.fbx", file.bytes(Encoding::binary));
  check_flag(picture("inside.fbx"));
}

TEST_CASE_FIXTURE(Atelier, "preview: vertex colours, hiding, a close-up and a motion path") {
  write_card("'COLOR_0':2");
  const Image whole = picture("card.gltf");
  CHECK(find_pixels(whole, is_red).high.x < find_pixels(whole, is_blue).low.x);
  CHECK(find_pixels(whole, is_gold).count > 20);
  CHECK(find_pixels(picture("card.gltf --hide badge"), is_gold).count == 0);
  CHECK(contains(run("animkiln preview card.gltf --hide bodge -o a.png").err,
                 "did you mean \"badge\""));

  // The badge's diagonal fills nine tenths of the picture.
  const Region near_badge =
      find_pixels(picture("card.gltf --clip rise --start 0.5 --close-up badge"), is_gold);
  CHECK(near_badge.high.x - near_badge.low.x == near(0.9F * 200 / std::sqrt(2.0F), 8));
  CHECK(near_badge.center.y == near(102, 2));
  CHECK(run("animkiln preview card.gltf --close-up bodge -o a.png").status == 1);

  // It rises by the card's height.
  const Image traced = picture("card.gltf --clip rise --motion-path badge --no-guides");
  const Region path =
      find_pixels(traced, [](Rgb p) { return p.g > p.r + 50 && p.b > p.r + 50 && p.g > 130; });
  const Region card = find_pixels(traced, is_red);
  CHECK(path.high.y - path.low.y == near(card.high.y - card.low.y, 8));
  CHECK(path.high.x - path.low.x < 10);
}

TEST_CASE_FIXTURE(Atelier, "preview: sprites and particles show their images") {
  write("flag.png", flag_png());
  write("game.json", R"({
    "particles": { "pennant": { "bursts": [{ "time": 0, "count": 1 }], "speed": 0, "lifetime": 9, "image": "flag.png" } },
    "scenes": { "sign": { "entities": [{ "name": "sign", "sprite": { "image": "flag.png" } }] } } })");
  check_flag(picture("game.json --particles pennant --start 0.1"));
  check_flag(picture("game.json --scene sign"));
}

TEST_CASE_FIXTURE(Atelier, "compact meshes: half the bytes, and the same shape") {
  write_hero();
  ok("animkiln bake hero.glb -o plain.akb && animkiln bake hero.glb --compact-meshes -o small.akb");
  std::size_t plain_bytes = 0, small_bytes = 0;
  for (const Asset& asset : bundle("plain.akb").assets(Mesh::asset_kind)) {
    const Mesh plain = must(Mesh::from(asset)),
               small = must(bundle("small.akb").find<Mesh>(asset.name()));
    for (int attribute = 0; attribute <= static_cast<int>(MeshAttribute::indices); ++attribute) {
      plain_bytes += plain.stream(MeshAttribute(attribute)).bytes.size();
      small_bytes += small.stream(MeshAttribute(attribute)).bytes.size();
    }
    std::vector<float> positions(3 * plain.vertex_count());
    REQUIRE(small.read(MeshAttribute::position, positions) == plain.vertex_count());
    for (std::size_t i = 0; i < plain.vertex_count(); ++i)
      REQUIRE(distance({positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]},
                       plain.positions()[i]) < 2.0F / 65535);
  }
  CHECK(2 * small_bytes <= plain_bytes);
  const auto bounds = [&](const std::string& file) {
    return numbers_after(ok("animkiln sample " + file + " --clip run --time 0.2 --skin-bounds"),
                         "max");
  };
  for (int axis = 0; axis < 3; ++axis)
    CHECK(bounds("small.akb").at(axis) == near(bounds("plain.akb").at(axis), 1e-3));
}

TEST_CASE_FIXTURE(Atelier,
                  "export: baked again, it gives the same poses, with root motion or without") {
  write_hero();
  ok("animkiln bake hero.json -o hero.akb");
  for (const bool in_place : {false, true}) {
    ok(std::string("animkiln export hero.akb -o out.glb") + (in_place ? " --in-place" : ""));
    ok("animkiln bake out.glb --tolerance-mm 0.01 --allow tolerance-not-met -o again.akb");
    for (const Asset& asset : bundle("hero.akb").assets(Clip::asset_kind)) {
      cli::Poser first(must(Clip::from(asset))),
          second(must(bundle("again.akb").clip(asset.name())));
      CAPTURE(asset.name());
      REQUIRE(second.clip().duration() == near(first.clip().duration()));
      for (double time = 0; time <= first.clip().duration(); time += 3 / first.clip().rate()) {
        first.pose_at(time);
        second.pose_at(time);
        const RootMotion motion = in_place ? RootMotion{} : first.clip().root_motion(time);
        const Matrix moved =
            to_matrix({motion.translation, from_axis_angle({0, 1, 0}, motion.yaw)});
        for (std::size_t joint = 0; joint < first.model().joint_count(); ++joint) {
          const std::size_t twin = *second.model().find_joint(first.model().joint_name(joint));
          REQUIRE(distance((moved * first.joints()[joint]).position(),
                           second.joints()[twin].position()) < 1e-4);
        }
        for (std::size_t morph = 0; morph < first.model().morph_count(); ++morph) {
          const auto twin = second.model().find_morph(first.model().morph_name(morph));
          REQUIRE(second.morphs()[twin.value()] == near(first.morphs()[morph], 1e-3));
        }
      }
    }
  }
}

TEST_CASE_FIXTURE(Atelier, "export: a material stays unlit, and its maps keep their strengths") {
  write_card("'TEXCOORD_0':1");
  ok(R"(sed -i 's/"name":"cloth",/&"extensions":{"KHR_materials_unlit":{}},"normalTexture":{"index":0,"scale":0.25},)"
     R"("occlusionTexture":{"index":0,"strength":0.5},/' card.gltf)");
  ok("animkiln export card.gltf -o out.glb");
  for (const char* text : {R"("KHR_materials_unlit":{})", R"("scale":0.25)", R"("strength":0.5)"})
    CHECK(contains(read("out.glb"), text));
}

TEST_CASE_FIXTURE(Atelier, "export: a rig without meshes keeps its joints, as a skin") {
  write("stick.bvh",
        "HIERARCHY ROOT base { OFFSET 0 0 0 CHANNELS 1 Xrotation JOINT tip { OFFSET 0 1 0 CHANNELS "
        "1 Xrotation "
        "End Site { OFFSET 0 1 0 } } }\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 0\n0 0\n");
  ok("animkiln export stick.bvh -o out.glb && animkiln bake out.glb -o again.akb");
  const Model model = must(bundle("again.akb").model("out"));
  CHECK(model.find_joint("tip"));
  CHECK(model.skin_count() == 1);
  CHECK(run("animkiln export stick.bvh --rate 10 -o out.glb").status == 2);
}

TEST_CASE_FIXTURE(Atelier, "export: a scene keeps its IK, and a blend follows its parameters") {
  write_hero();
  write("game.json", R"({ "include": ["hero.json"],
    "blends": { "stance": { "space1d": { "parameter": "low", "clips": [{ "clip": "idle", "at": 0 }, { "clip": "crouch", "at": 1 }] } } },
    "scenes": { "reach": { "entities": [{ "name": "one", "model": "hero", "play": "idle", "transform": { "position": [2, 0, 0] },
      "ik": [{ "two_bone": ["upper_arm_l", "forearm_l", "hand_l"], "target": [0.4, 1.5, 0.2], "pole": [30, -30, 0] }] }] } } })");
  const auto joint = [&](const std::string& source, const std::string& name) {
    const std::vector<double> at = numbers_after(
        from(ok("animkiln sample " + source + " --time 0"), '"' + name + '"'), "position");
    return Vec3{static_cast<float>(at.at(0)), static_cast<float>(at.at(1)),
                static_cast<float>(at.at(2))};
  };
  ok("animkiln export game.json --scene reach --duration 1 -o reach.glb");
  CHECK(distance(joint("reach.glb --clip reach", "hand_l"), {2.4F, 1.5F, 0.2F}) < 1e-3);
  ok("animkiln export game.json --blend stance --set low=1 --duration 1 -o low.glb");
  CHECK(distance(joint("low.glb --clip stance", "head"), joint("game.json --clip crouch", "head")) <
        1e-3);

  CHECK(contains(run("animkiln export game.json --blend stance --set lo=1 -o a.glb").err,
                 "did you mean \"low\""));
  CHECK(
      contains(run("animkiln export game.json --clip wlak -o a.glb").err, "did you mean \"walk\""));
  CHECK(run("animkiln export game.json -o hero.glb").status == 2);
  CHECK(run("animkiln export game.json -o a.fbx").status == 2);
}

TEST_CASE_FIXTURE(Atelier, "diff: says what changed inside each kind of asset") {
  write_hero();
  const std::string definitions = R"({ "include": ["hero.json"],
    "curves": { "fade": { "keys": [{ "time": 0, "value": 1 }, { "time": 1, "value": @ }] } },
    "blends": { "move": { "space1d": { "parameter": "v", "clips": [{ "clip": "idle", "at": 0 }, { "clip": "run", "at": @ }] } } },
    "controllers": { "mind": { "start": "a", "parameters": { "v": @ }, "states": { "a": { "play": "idle" } } } },
    "splines": { "arc": { "points": [[0, 0, 0], [0, @, 0], [1, 2, 0], [1, 0, 0]] } },
    "particles": { "puff": { "rate": 5, "drag": @ } },
    "trails": { "streak": { "width": @ } },
    "sequences": { "pause": { "steps": [{ "wait": @ }] } },
    "scenes": { "yard": { "entities": [{ "name": "one", "model": "hero", "play": "idle", "speed": @ }] } } })";
  for (const char digit : {'2', '3'}) {
    std::string text = definitions;
    std::ranges::replace(text, '@', digit);
    write("game.json", text);
    ok(std::string("animkiln bake game.json -o ") + digit + ".akb");
  }
  const std::string told = run("animkiln diff 2.akb 3.akb").out;
  for (const char* line :
       {"numbers: [1, 2] -> [1, 3]", "drag: 2 -> 3", "width: 2 -> 3", "steps[0].duration: 2 -> 3",
        "entities[one].speed: 2 -> 3", "(0, 2, 0)", ".at: (2, 0) -> (3, 0)", "parameters[v]."})
    CHECK_MESSAGE(contains(told, line), line, "\n", told);
}

}  // namespace
}  // namespace animkiln::test
