#!/usr/bin/env bash
# Builds and runs a release's samples, and compiles its manual's examples, unchanged, against an
# installed copy of today's package.
# usage: build_released_programs.sh ARCHIVE BUILD_FOLDER
set -euo pipefail
archive=$1 built=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work
fi
cmake --install "$built" --prefix installed >/dev/null
tar -xf "$archive"
cat >CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.25)
project(released C CXX)
find_package(animkiln 1.0 REQUIRED COMPONENTS importers)
function(animkiln_configure target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Werror -Wno-missing-field-initializers)
endfunction()
enable_testing()
add_subdirectory(samples)
add_subdirectory(tests/docs)
TEXT
cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$work/installed" >/dev/null
cmake --build build
ctest --test-dir build --output-on-failure --no-tests=error
