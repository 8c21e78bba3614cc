#!/usr/bin/env bash
# Runs clang-tidy on the sources named, each with the rest of its unity file. It skips what has
# passed before with the same text, the same project headers and the same settings.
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

# Prints the translation unit of each source.
units_of() {
  local -A unit_of=()
  local unit source
  while read -r unit; do
    while read -r source; do
      unit_of[$(realpath --relative-to=. "$source")]=$unit
    done < <(sed -nE 's,^#include "(.*)",\1,p' "$unit")
  done < <(sed -nE 's,^ *"file": "(.*/Unity/.*)".*,\1,p' build/lint/compile_commands.json)
  for source in "$@"; do
    echo "${unit_of[$source]:-$source}"
  done | sort -u
}

tidy() {
  local key output
  key=$({ echo "$settings"; closure "$1" | xargs -d '\n' sha256sum; } | sha256sum | cut -c1-40)
  [[ ! -e $passed/$key ]] || return 0
  # g++ turns warnings into errors; here they would come from clang's reading of its flags.
  if output=$(clang-tidy-19 -p build/lint --config-file=.clang-tidy --quiet --extra-arg=-w "$1" 2>&1); then
    touch "$passed/$key"
  else
    echo "$output"
    return 1
  fi
}

export passed settings
export -f closure tidy
# shellcheck disable=SC2016  # the inner shell expands it
units_of "$@" | xargs -d '\n' -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" bash -c 'tidy "$1"' tidy
