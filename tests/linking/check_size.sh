#!/usr/bin/env bash
# usage: check_size.sh PROGRAM BUNDLE KILOBYTES UNUSED_PATTERN
set -euo pipefail

"$1" "$2"
bytes=$(size "$1" | awk 'NR == 2 { print $1 }')
echo "$((bytes / 1000)) KB of code, of $3 allowed"
# A symbol of type "a" is only the name of what the linker has dropped.
if nm --demangle "$1" | grep -v ' a ' | grep -E "animkiln::.*($4)"; then
  echo "it links these, which it does not use"
  exit 1
fi
((bytes < $3 * 1000))
