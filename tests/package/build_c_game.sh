#!/usr/bin/env bash
# Builds the C sample outside the checkout against an installed copy, and runs it and the Python one.
# Both must get the same bits as C++.
# usage: build_c_game.sh SOURCE_FOLDER BUILD_FOLDER
set -euo pipefail
checkout=$1 built=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$built" --prefix staged >/dev/null
mv staged installed
cp "$checkout"/samples/{c/play.c,python/play.py} "$built/samples/showcase.akb" .
PKG_CONFIG_PATH=$(dirname "$(find "$work/installed" -name animkiln.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*}

read -ra flags < <(pkg-config --cflags --libs animkiln)
cc -std=c99 -pedantic -Wall -Wextra -Werror play.c "${flags[@]}" -o game
readelf --dynamic game | grep -F "[libanimkiln_c.so.1]"
"$built/bin/animkiln-reference" showcase.akb game >expected
grep -q "120 pose" expected
./game | diff expected -
python3 play.py libanimkiln_c.so.1 showcase.akb | diff <("$built/bin/animkiln-reference" showcase.akb pose) -

# The library exports the header's functions, and nothing else.
diff <(grep -oE '\bak_[a-z_]+\(' installed/include/animkiln/c_api.h | tr -d '(' | sort -u) \
  <(nm --dynamic --defined-only --format just-symbols "$LD_LIBRARY_PATH/libanimkiln_c.so" | sort)

cat >CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.25)
project(game C)
find_package(animkiln 1.1 REQUIRED)
add_executable(game play.c)
target_link_libraries(game PRIVATE animkiln::c)
TEXT
cmake -S . -B with-cmake -G Ninja -DCMAKE_PREFIX_PATH="$work/installed" >/dev/null
cmake --build with-cmake
with-cmake/game | diff expected -
