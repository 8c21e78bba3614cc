#!/usr/bin/env bash
# Lints the files named, or all of them. Needs the configured build in build/lint.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# > 0)); then
  files=("$@")
else
  mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi

cpp=() sources=() scripts=() python=()
for file in "${files[@]}"; do
  case $file in
    *.py) python+=("$file") ;;
    *.c | *.cpp) cpp+=("$file") sources+=("$file") ;;
    *.h) cpp+=("$file") ;;
    *.sh | dev | .ci/run) scripts+=("$file") ;;
  esac
done

((${#cpp[@]} == 0)) || clang-format-19 --dry-run --Werror "${cpp[@]}"
((${#scripts[@]} == 0)) || shellcheck --external-sources "${scripts[@]}"
((${#python[@]} == 0)) || flake8 --max-line-length 100 "${python[@]}"
((${#python[@]} == 0)) || mypy --strict --cache-dir build/mypy "${python[@]}"
((${#sources[@]} == 0)) || scripts/tidy.sh "${sources[@]}"
echo "lint: clean"
