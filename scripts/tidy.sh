#!/usr/bin/env bash
# Runs clang-tidy on the sources named, skipping each that has passed before with the same text,
# the same project headers and the same settings.
set -euo pipefail
cd "$(dirname "$0")/.."

passed=${XDG_CACHE_HOME:-$HOME/.cache}/animkiln/tidy
mkdir -p "$passed"
settings=$({ clang-tidy-19 --version; cat .clang-tidy cmake/ProjectOptions.cmake; } | sha256sum)

# Prints a file and the project's files that it includes, at any depth.
closure() {
  local -A seen=(["$1"]=1)
  local queue=("$1") file name found
  while ((${#queue[@]} > 0)); do
    file=${queue[0]}
    queue=("${queue[@]:1}")
    echo "$file"
    while read -r name; do
      for found in "${name/%_generated.h/.fbs}" "${file%/*}/$name" {runtime,importers}/include/"$name"; do
        if [[ -f $found && -z ${seen[$found]:-} ]]; then
          seen[$found]=1
          queue+=("$found")
        fi
      done
    done < <(sed -nE 's,^#?include ("|<(animkiln/))([^">]+).*,\2\3,p' "$file")
  done
}

tidy() {
  local key output
  key=$({ echo "$settings"; closure "$1" | xargs -d '\n' sha256sum; } | sha256sum | cut -c1-40)
  [[ ! -e $passed/$key ]] || return 0
  # g++ turns warnings into errors; here they would come from clang's reading of its flags.
  if output=$(clang-tidy-19 -p build/lint --quiet --extra-arg=-w "$1" 2>&1); then
    touch "$passed/$key"
  else
    echo "$output"
    return 1
  fi
}

export passed settings
export -f closure tidy
# shellcheck disable=SC2016  # the inner shell expands it
printf '%s\0' "$@" | xargs -0 -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" bash -c 'tidy "$1"' tidy
