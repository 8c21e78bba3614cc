#!/usr/bin/env bash
# usage: check_exports.sh STATIC SHARED
# The shared library must export each function of the static one that lies outside `detail`.
set -euo pipefail

public_functions() {
  nm --defined-only "$@" | awk '$2 == "T" && $3 ~ /^_ZNK?8animkiln/ && $3 !~ /8animkiln6detail/ { print $3 }' | sort -u
}

[[ -n $(public_functions "$1") ]]
missing=$(comm -23 <(public_functions "$1") <(public_functions --dynamic "$2"))
if [[ -n $missing ]]; then
  echo "these lack ANIMKILN_API:"
  c++filt <<<"$missing"
  exit 1
fi
