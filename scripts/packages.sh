# shellcheck shell=bash
# shellcheck disable=SC2034  # the lists are for the scripts that source this one
# The Debian packages that each job needs, and the one way to get them.

build_packages=(
  g++ cmake ninja-build make ccache git python3
  libflatbuffers-dev flatbuffers-compiler libhwy-dev libxxhash-dev
  libassimp-dev libdraco-dev zlib1g-dev libmeshoptimizer-dev nlohmann-json3-dev libglm-dev
  libpugixml-dev libutfcpp-dev libcli11-dev libfmt-dev libspdlog-dev
  pkg-config libstb-dev libcgif-dev libwebp-dev libtinygltf-dev libpango1.0-dev fonts-dejavu-core
  doctest-dev
)
view_packages=(libsdl2-dev libepoxy-dev libimgui-dev)
view_test_packages=(xvfb xauth libgl1 libgl1-mesa-dri libxtst-dev)
lint_packages=(clang-format-19 clang-tidy-19 shellcheck flake8 mypy "${view_packages[@]}" libxtst-dev)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)
web_packages=(
  clang-19 lld-19 wasi-libc libc++-19-dev-wasm32 libc++abi-19-dev-wasm32 libclang-rt-19-dev-wasm32
)
package_packages=(dpkg-dev file)
arm_packages=(dpkg-dev g++-aarch64-linux-gnu qemu-user)
mingw_packages=(dpkg-dev g++-mingw-w64-x86-64-posix wine wine64)

# Installs the packages that are missing. Without apt, it names them and lets the build try.
need_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "dev: no apt here; make sure that you have what Debian calls: $*" >&2
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "dev: installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
