#include <doctest/doctest.h>

#include "tests/cli/project.h"

namespace animkiln::test {

namespace {

const std::string eventually = R"(
    eventually() {
      for try in $(seq 600); do if eval "$1"; then return; fi; sleep 0.1; done
      echo "never: $1" >&2; cat log >&2; exit 1
    })";

}  // namespace

TEST_CASE_FIXTURE(RigProject, "watch: each save is baked, and a bad one leaves the last bundle") {
  write_rig("next", {{"fall"}});
  write("game.json", R"({"include": ["parts/*.json"], "models": {"rig": {"file": "rig.gltf"}}})");
  write("parts/first.json", "{}");
  write("late.json", R"({"flipbooks": {"coin": {"columns": 2, "rows": 1}}})");
  ok(eventually + R"(
    mkdir tmp; TMPDIR=tmp animkiln bake game.json -o game.akb --watch 2>log &
    watcher=$!; trap 'kill $watcher' EXIT
    eventually 'grep -q watching log'
    cp game.akb first.akb; echo '{' > parts/first.json
    eventually 'grep -q "first.json:.*error" log'
    cmp game.akb first.akb
    echo '{}' > parts/first.json; mv next.gltf rig.gltf
    eventually 'animkiln dump game.akb | grep -q fall'
    mv late.json parts
    eventually 'animkiln dump game.akb | grep -q coin'
    trap - EXIT; kill $watcher; wait $watcher; rmdir tmp)");
}

TEST_CASE_FIXTURE(RigProject, "watch: a deleted output is made again, without compressing") {
  ok(eventually + R"(
    mkdir out; animkiln bake rig.gltf -o out/a.akb --header a.h --depfile a.d --watch 2>log &
    watcher=$!; trap 'kill $watcher' EXIT
    eventually 'grep -q watching log'
    cp out/a.akb first.akb
    for output in a.h a.d out/a.akb; do rm $output; eventually "test -e $output"; done
    eventually 'grep -q "3 from the cache" log'
    mv out old
    eventually 'grep -q "folder does not exist" log'
    mkdir out
    eventually 'cmp -s out/a.akb first.akb')");
}

}  // namespace animkiln::test
