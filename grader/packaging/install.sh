#!/usr/bin/env bash
# For `meson install`: HOME_FOLDER BIN_FOLDER WARPLAB OTHER_PROGRAM...
# The programs keep the build folder's layout, with a copy of the course in repository/ beside them.
set -euo pipefail
home=${DESTDIR:-}$1
bin=${DESTDIR:-}$2
shift 2

# From a handout, so that what everyone can read gives no answer away. A refusal changes nothing.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022
"$1" handout "$work/repository" --course "$MESON_SOURCE_ROOT" >/dev/null

# Made anew, so that a lab that has been removed does not linger.
rm -rf "$home/repository"
mkdir -p "$home" "$bin"
cp -R "$work/repository" "$home/"
for program in "$@"; do
  install -D "$program" "$home/$(realpath --relative-to="$MESON_BUILD_ROOT/grader" "$program")"
done
ln -sfr "$home/cli/warplab" "$bin/warplab"

# For `calibrate`. It gives no answer away, but students have no use for it.
[[ ! -e $MESON_SOURCE_ROOT/grader/estimate/calibration ]] ||
  cp -R "$MESON_SOURCE_ROOT/grader/estimate/calibration" "$home/repository/grader/estimate/"

# What its own handouts are topped with.
[[ ! -e $MESON_SOURCE_ROOT/grader/handout ]] ||
  cp -R "$MESON_SOURCE_ROOT/grader/handout" "$home/repository/grader/"

# Students may have accounts on this machine: these are the installer's alone.
for private in examples solutions; do
  [[ -e $MESON_SOURCE_ROOT/$private ]] || continue
  install -d -m 700 ${SUDO_UID:+-o "$SUDO_UID"} "$home/repository/$private"
  cp -R "$MESON_SOURCE_ROOT/$private/." "$home/repository/$private"
  chmod -R a+rX "$home/repository/$private"/*
done
echo "Installed $bin/warplab"
