#!/usr/bin/env bash
# Builds and grades with a stand-in for Debian's and Ubuntu's own nvidia-cuda-toolkit: headers and
# libraries among the system's, and no INCLUDES line.
# Needs root and NVIDIA's toolkit. It changes /usr only in a mount namespace of its own.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
[[ ${1:-} == --isolated ]] || exec unshare --mount "$0" --isolated
cuda=$(dirname "$(dirname "$(readlink -f "$(command -v nvcc /usr/local/cuda/bin/nvcc | head -n 1)")")")

work=$(mktemp -d)
trap 'umount --lazy /usr "$work"; rmdir "$work"' EXIT
mount -t tmpfs tmpfs "$work"
toolkit=$work/usr/lib/nvidia-cuda-toolkit
libraries=$work/usr/lib/$(uname -m)-linux-gnu
mkdir -p "$toolkit" "$libraries" "$work/usr/bin" "$work/usr/include"
cp -RL "$cuda/bin" "$cuda/nvvm" "$toolkit"
cp -RL "$cuda"/include/. "$work/usr/include"
cp -P "$cuda"/lib64/libcuda{rt*,devrt.a} "$libraries"
sed -i '/^ *\(SYSTEM_\)\?INCLUDES/d; /^LIBRARIES/d' "$toolkit/bin/nvcc.profile"
cat >"$work/usr/bin/nvcc" <<'NVCC'
#!/bin/sh
exec /usr/lib/nvidia-cuda-toolkit/bin/nvcc "$@"
NVCC
chmod +x "$work/usr/bin/nvcc"
ln -s ../lib/nvidia-cuda-toolkit/bin/ptxas "$work/usr/bin/ptxas"

"$root/warplab" handout "$work/course" --lab 5
mount -t overlay overlay -o "lowerdir=$work/usr:/usr" /usr
CXX=$(command -v "${CXX:-c++}")
export CXX PATH=/usr/bin:/bin
unset LD_LIBRARY_PATH
"$work/course/warplab" grade "$root/examples/class/student01" --out "$work/results" --backend emulator
grep -q '^student01,35,' "$work/results/grades.csv"
echo "The packaged toolkit built the grader, and graded in the sandbox."
