#!/usr/bin/env bash
# Builds and grades with a stand-in for Debian's and Ubuntu's own nvidia-cuda-toolkit: headers and
# libraries among the system's, no INCLUDES line, and an nvcc that refuses the default compiler.
# Needs root, NVIDIA's toolkit and g++-11. It changes /usr only in a mount namespace of its own.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
[[ ${1:-} == --isolated ]] || exec unshare --mount "$0" --isolated
cuda=$(dirname "$(dirname "$(readlink -f "$(command -v nvcc /usr/local/cuda/bin/nvcc | head -n 1)")")")

work=$(mktemp -d)
trap 'umount --lazy /usr "$work"; rmdir "$work"' EXIT
mount -t tmpfs tmpfs "$work"
toolkit=$work/usr/lib/nvidia-cuda-toolkit
libraries=$work/usr/lib/$(c++ -dumpmachine)
mkdir -p "$toolkit" "$libraries" "$work/usr/bin" "$work/usr/include"
cp -RL "$cuda/bin" "$cuda/nvvm" "$toolkit"
cp -RL "$cuda"/include/. "$work/usr/include"
cp -P "$cuda"/lib64/libcuda{rt*,devrt.a} "$libraries"
sed -i '/^ *\(SYSTEM_\)\?INCLUDES/d; /^LIBRARIES/d' "$toolkit/bin/nvcc.profile"
cat >"$work/usr/bin/nvcc" <<'NVCC'
#!/bin/sh
case "$*" in *"-ccbin /usr/bin/c++"*) echo "unsupported GNU version" >&2 && exit 1 ;; esac
exec /usr/lib/nvidia-cuda-toolkit/bin/nvcc "$@"
NVCC
chmod +x "$work/usr/bin/nvcc"

"$root/warplab" handout "$work/course" --lab 5
mount -t overlay overlay -o "lowerdir=$work/usr:/usr" /usr
export PATH=/usr/bin:/bin
unset LD_LIBRARY_PATH
"$work/course/warplab" grade "$root/examples/class/student01" --out "$work/results" --backend emulator
grep -q '^student01,35,' "$work/results/grades.csv"
echo "The packaged toolkit built the grader, and graded in the sandbox."
