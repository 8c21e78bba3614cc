#!/usr/bin/env bash
# Runs one libFuzzer target, or all of them, for some seconds each. `./dev fuzz` builds what it needs.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(gltf fbx bvh vrm definitions bundle fast-codec matcher state c-api)
[[ ${1:-all} == all ]] || targets=("$1")
seconds=${2:-600}

build/release/bin/animkiln-fuzz-tests --test-case='fuzz: the seeds*' --minimal
status=0
for target in "${targets[@]}"; do
  corpus=build/fuzz/corpus/$target
  inputs=("$corpus" "build/release/fuzz/seeds/$target")
  [[ ! -d tests/fuzz/regressions/$target ]] || inputs+=("tests/fuzz/regressions/$target")
  mkdir -p "$corpus" build/fuzz/findings
  UBSAN_OPTIONS=print_stacktrace=1 build/fuzz/bin/animkiln-fuzz "--target=$target" \
    -max_total_time="$seconds" -timeout=30 -malloc_limit_mb=1024 -rss_limit_mb=3072 \
    -max_len=65536 -entropic_scale_per_exec_time=1 -print_final_stats=1 \
    -artifact_prefix="build/fuzz/findings/$target-" \
    "${inputs[@]}" || status=1
done
((status == 0)) || echo "fuzz: fix each fault, and keep its input in tests/fuzz/regressions/TARGET" >&2
exit "$status"
