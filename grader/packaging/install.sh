#!/usr/bin/env bash
# For `meson install`: HOME_FOLDER BIN_FOLDER PROGRAM...
# The programs keep the build folder's layout, with a copy of the course in repository/ beside them.
set -euo pipefail
home=${DESTDIR:-}$1
bin=${DESTDIR:-}$2
shift 2

# Made anew, so that a lab that has been removed does not linger.
rm -rf "$home/repository"
umask 022
mkdir -p "$home/repository" "$bin"
for program in "$@"; do
  install -D "$program" "$home/$(realpath --relative-to="$MESON_BUILD_ROOT/grader" "$program")"
done
ln -sfr "$home/cli/warplab" "$bin/warplab"

cd "$MESON_SOURCE_ROOT"
for part in .clang-format .clangd .gitignore LICENSE README.md environment.yml meson.build \
  meson_options.txt warplab docs examples grader labs solutions; do
  [[ ! -e $part ]] || cp -R "$part" "$home/repository/"
done

# Students may have accounts on this machine: what a handout leaves out is the installer's alone.
cd "$home/repository"
chmod -R go+rX .
for private in examples solutions grader/benchmarks grader/tests; do
  [[ -e $private ]] || continue
  chmod go-rwx "$private"
  [[ ! ${SUDO_UID:-} ]] || chown "$SUDO_UID" "$private"
done
echo "Installed $bin/warplab"
