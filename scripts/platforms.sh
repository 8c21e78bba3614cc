# shellcheck shell=bash
# Gets what the builds for other platforms need. Each has a prefix of its own under build/deps.

deps=$PWD/build/deps

# Unpacks the distribution's source of Highway. Apt works on lists of its own, so the machine's
# settings stay as they are.
fetch_highway_source() {
  [[ ! -d $deps/highway ]] || return 0
  local work=$deps/apt uri suite
  mkdir -p "$work/lists/partial" "$work/parts"
  read -r uri suite _ < <(apt-cache madison libhwy-dev | cut -d '|' -f 3) ||
    { echo "dev: apt knows no libhwy-dev; run apt-get update" >&2 && return 1; }
  echo "deb-src $uri ${suite%/*} ${suite##*/}" >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list"
    -o "Dir::Etc::SourceParts=$work/parts" -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
  (cd "$work" && "${apt[@]}" update && "${apt[@]}" source --download-only highway) >&2
  dpkg-source --extract "$work"/highway_*.dsc "$deps/highway" >&2
}

# Builds Highway with a cross toolchain, and puts the header-only libraries beside it: the rest of
# this machine's headers must stay out of a cross compiler's sight.
prepare_cross_prefix() {
  local prefix=$deps/$1 toolchain=$PWD/cmake/toolchains/$1.cmake
  [[ ! -e $prefix/ready ]] || return 0
  fetch_highway_source
  cmake -S "$deps/highway" -B "$prefix/highway-build" -G Ninja --toolchain "$toolchain" \
    --install-prefix "$prefix" -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF >&2
  cmake --build "$prefix/highway-build" --target install >&2
  cp -rL /usr/include/{doctest,flatbuffers,xxhash.h} "$prefix/include"
  cp -rL "$(dirname "$(dpkg --listfiles doctest-dev | grep /doctestConfig.cmake)")" "$prefix/lib/cmake"
  # Debian's copy names /usr as its prefix.
  sed -i "s|\"/usr\"|\"$prefix\"|" "$prefix/lib/cmake/doctest/doctestTargets.cmake"
  touch "$prefix/ready"
}

# The newest release of each library that conda-forge has. The C++ library that they need
# comes with them, and the preset links it in place of the system's.
# need_conda_packages FOLDER PACKAGE...
need_conda_packages() {
  local prefix=$deps/$1
  shift
  [[ $(cat "$prefix/ready" 2>/dev/null) != "$*" ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "dev: this needs micromamba on the PATH, to install $*" >&2
    return 1
  fi
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/ready"
}

prepare_newest_prefix() {
  # Left to itself, the solver takes an old spdlog for the sake of a newer fmt.
  need_conda_packages newest assimp cli11 doctest flatbuffers fmt glm libhwy meshoptimizer \
    nlohmann_json pugixml 'spdlog>=1.17' utfcpp xxhash zlib
}
