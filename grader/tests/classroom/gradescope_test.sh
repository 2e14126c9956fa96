#!/usr/bin/env bash
# Builds the exported autograder with its own setup.sh, and grades the solutions with it, in
# Gradescope's layout. That also shows that a handout builds and checks on its own.
# Needs root, and takes minutes. Arguments go to `export gradescope`, such as --lab 5.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
AUTOGRADER=$(mktemp -d)
export AUTOGRADER
trap 'rm -rf "$AUTOGRADER"' EXIT
cd "$AUTOGRADER"
chmod 755 .
mkdir source results

"$root/warplab" export gradescope "$@"
unzip -q autograder.zip -d source
bash source/setup.sh
cp source/run_autograder .
cp -R "$root/solutions" submission
time ./run_autograder
jq -r '.tests[] | "\(.score)/\(.max_score) \(.name)"' results/results.json
jq -e '.score == ([.tests[].max_score] | add)' results/results.json
