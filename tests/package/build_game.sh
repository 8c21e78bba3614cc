#!/usr/bin/env bash
# Builds and plays a game outside the checkout: from the packaged archive with Ninja and with Make,
# and from a git URL.
# usage: build_game.sh SOURCE_FOLDER BUILD_FOLDER
set -euo pipefail
checkout=$1 built=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work
fi
art="game/art [final]"
runtime_only=(-DCMAKE_DISABLE_FIND_PACKAGE_{assimp,CLI11,fmt,glm,nlohmann_json,spdlog}"=ON")

fail() {
  cat log
  echo "FAILED: $*"
  exit 1
}

run() { "$@" >log 2>&1 || fail "$*"; }

# expect baked|idle BUILD WHEN
expect() {
  local did=idle
  run cmake --build "$2"
  if grep -q "Baking game.akb" log; then did=baked; fi
  [[ $did == "$1" ]] || fail "$2 was $did $3"
}

# Files are told apart by their times, which some kernels advance only every few milliseconds.
later() {
  sleep 0.05
  "$@"
}

make_game() {
  rm -rf game
  cp -r "$checkout/tests/package/game" game
  mkdir -p "$art/effects"
  cp "$checkout"/samples/assets/hero.{glb,json} "$art"
  echo '{"include": ["hero.json", "effects/*.json"]}' >"$art/game.json"
  echo '{"flipbooks": {"coin": {"columns": 2, "rows": 1}}}' >"$art/effects/coin.json"
  printf '#include "game_names.h"\nstatic_assert(baked::game::flipbooks::coin == "coin");\n' \
    >game/names.cpp
}

build_and_play() {
  local build=$1
  shift
  make_game
  run cmake -S game -B "$build" --no-warn-unused-cli "$@"
  expect baked "$build" "at first"
  [[ $(cd "$build" && ./game) == "2 steps" ]] || fail "the game in $build did not play"
}

check_rebaking() {
  local build=$1 file
  expect idle "$build" "with nothing touched"
  for file in hero.glb effects/coin.json; do
    later touch "$art/$file"
    expect baked "$build" "after $file was touched"
    expect idle "$build" "the second time after $file was touched"
  done
  later sed s/coin/gem/ "$art/effects/coin.json" >gem.json
  mv gem.json "$art/effects"
  expect baked "$build" "with a new match for a glob"
  grep -q gem "$build/game_names.h" || fail "the new file was not read"
  later rm "$art/effects/gem.json"
  expect baked "$build" "after a match was deleted"
  expect idle "$build" "the second time after a match was deleted"
  later sed -i s/coin/ring/ "$art/effects/coin.json"
  if cmake --build "$build" >log 2>&1; then fail "a renamed asset did not break $build"; fi
  grep -q "names.cpp.*coin" log || fail "$build broke for another reason"
}

run cpack --config "$built/CPackConfig.cmake" -B packages
if command -v dpkg-shlibdeps >/dev/null; then
  run dpkg-deb --contents packages/animkiln_*.deb
  grep -q "usr/bin/animkiln$" log || fail "the .deb lacks the program"
fi
mkdir installed
tar -xf packages/animkiln-*.tar.gz -C installed --strip-components 1

: >log
while IFS=: read -r page link; do
  [[ -e ${page%/*}/${link#](} ]] || fail "$page links to ${link#](}, which is not installed"
done < <(grep -r --include='*.md' -oP '\]\([\w./-]+(?=[)#])' installed/share/doc)

build_and_play ninja -G Ninja -DCMAKE_PREFIX_PATH="$work/installed" -DGAME_TOOL=ON \
  -DCMAKE_EXE_LINKER_FLAGS="${CMAKE_PREFIX_PATH:+-L$CMAKE_PREFIX_PATH/lib}"
run ninja/tool "$art/game.json"
check_rebaking ninja

# Naming a system makes it a cross build, which must not run the package's own program.
mv installed/bin/animkiln host-animkiln
touch installed/bin/animkiln
build_and_play make -G "Unix Makefiles" -DCMAKE_PREFIX_PATH="$work/installed" "${runtime_only[@]}" \
  -DCMAKE_SYSTEM_NAME="$(uname)" -DANIMKILN_EXECUTABLE="$work/host-animkiln"
check_rebaking make

mkdir origin
cp -r "$checkout"/{CMakeLists.txt,cli,cmake,importers,runtime,samples,schemas} origin
run git -C origin init --initial-branch main
run git -C origin add .
run git -C origin -c user.name=test -c user.email=test@example.invalid commit -m Copy
fetch=(-G Ninja -DGAME_FETCH_FROM="file://$work/origin")
PATH=$built/bin:$PATH build_and_play fetched "${fetch[@]}" "${runtime_only[@]}"

# Where the tools' libraries are at hand, the game's own build makes the baker.
run cmake -S game -B fetched-with-tools "${fetch[@]}"
run ninja -C fetched-with-tools -t commands game
grep -q "animkiln-build/cli/animkiln bake" log || fail "the fetched baker would not be used"
echo "the game was built and played each way"
