#!/bin/sh
# Each folder of src/ may include only itself and the folders before it, and only cli/ may print or exit.
set -eu
cd "${1:-$(dirname "$0")/../src}"

layers="support syntax model logic solver transform goals smv search suite exports run analysis evidence pipeline cli"
printing='<iostream>|std::(cout|cerr|clog)|fmt::print|\b(printf|puts|putchar|perror|std::exit) *\(|\bstd(out|err)\b'
status=0
complain() {
  printf '%s\n%s\n' "$1" "$2" >&2
  status=1
}

for folder in */; do
  case " $layers " in
  *" ${folder%/} "*) ;;
  *) complain "src/$folder is not a known layer. The layers are:" "$layers" ;;
  esac
done

allowed=""
for layer in $layers; do
  allowed="${allowed:+$allowed|}$layer"
  [ -d "$layer" ] || continue
  if found=$(grep -rnE '^#include "[^"]*/' "$layer" | grep -vE "#include \"($allowed)/"); then
    complain "src/$layer includes a later layer:" "$found"
  fi
  # Strings and comments may speak of printing: the generated Promela does.
  if [ "$layer" != cli ] &&
    found=$(grep -rn '' "$layer" | sed -E 's/"([^"\\]|\\.)*"//g; s|//.*||' | grep -E "$printing"); then
    complain "src/$layer prints or exits, which only src/cli may do:" "$found"
  fi
done
exit $status
