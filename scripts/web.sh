# shellcheck shell=bash
# shellcheck disable=SC2154  # `dev` has sourced the other scripts
# The WebAssembly module, the npm package and the page. Node's tools run on copies of their sources,
# so that nothing is installed into the checkout.

web=$PWD/build/web

stage_web_sources() {
  command -v npm >/dev/null || { echo "dev: this needs Node 20.16 or newer, with npm" >&2 && return 1; }
  mkdir -p "$web/work"
  rm -rf "$web"/work/{src,page,tests,dist}
  cp -r runtime/web/{src,*.json,*.js,.npmrc} "$web/work"
  cp docs/web.md "$web/work/README.md"
  cp docs/licences.md "$web/work/NOTICE.md"
  cp -r samples/web "$web/work/page"
  cp -r tests/web "$web/work/tests"
  if ! cmp -s "$web/work/package-lock.json" "$web/installed-lock.json"; then
    in_web_work npm ci --ignore-scripts --loglevel error >&2
    cp "$web/work/package-lock.json" "$web/installed-lock.json"
  fi
  in_web_work npx tsc
}

in_web_work() { (cd "$web/work" && "$@"); }

build_web() {
  need_packages "${build_packages[@]}" "${web_packages[@]}"
  build bake-showcase
  # Debian 12's binaryen cannot order functions by name.
  need_conda_packages binaryen binaryen=121
  [[ -f $web/wasm/build.ninja ]] ||
    cmake -S runtime/web -B "$web/wasm" -G Ninja --toolchain "$PWD/cmake/toolchains/web.cmake" \
      -DCMAKE_BUILD_TYPE=None -DWASM_OPT="$deps/binaryen/bin/wasm-opt" >&2
  cmake --build "$web/wasm" >&2
  stage_web_sources
  cp "$web/wasm/animkiln.wasm" "$web/work/dist"
  cp build/release/samples/showcase.akb "$web/work/page"
  in_web_work node page/build.js "$web/index.html"
  rm -f "$web"/animkiln-*.tgz
  in_web_work npm pack --silent --pack-destination "$web" >/dev/null
  echo "dev: made build/web/index.html and $(cd "$web/../.." && echo build/web/animkiln-*.tgz)" >&2
}

test_web() {
  need_packages chromium
  build_web
  build animkiln-reference all
  in_web_work env ANIMKILN_CHECKOUT="$PWD" node --test --test-concurrency=1 --test-reporter=spec "$@" tests/
}

lint_web() {
  stage_web_sources
  in_web_work npx tsc --project page
  in_web_work npx eslint .
  in_web_work npx prettier --log-level warn --check src page tests eslint.config.js
}

format_web() {
  stage_web_sources
  "$web/work/node_modules/.bin/prettier" --print-width 100 --log-level warn --write runtime/web/{src,*.js} samples/web tests/web
}
