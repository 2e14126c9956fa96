#!/usr/bin/env bash
# Cross-compiles the emulator for AArch64, and runs conformance programs on it under qemu-user.
# Needs a build of this checkout, qemu-user, and Debian's g++-aarch64-linux-gnu for nvcc.
# The argument is a cross compiler for C++23, such as conda-forge's gxx_linux-aarch64.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
compiler=${1:?name a C++23 compiler for AArch64}
programs=$root/grader/tests/emulator/conformance
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
PATH=$PATH:/usr/local/cuda/bin
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu work

# Each of the build's own compile commands, with another compiler and output.
cd "$root/build"
jq -r --arg compiler "$compiler" --arg more "-idirafter /usr/include -DFMT_HEADER_ONLY -fPIC -w -O1 -o $work/" '.[]
  | select(.output | test("lib(emulator_core|warplab_(emulator|runtime)|host_common|support|trace)\\.|-worker\\.p"))
  | $compiler + " " + (.command | sub("^\\S+ "; "") | sub(" -MD .*"; "") | sub(" -mpopcnt"; ""))
    + " -c \(.file) \($more)\(.output | gsub("/"; "_"))"' compile_commands.json |
  xargs -d '\n' -P "$(nproc)" -n 1 sh -c
cd "$work"
link() { "$compiler" -static-libstdc++ "$@" ./*host_common*.o -ldl -pthread; }
library() { link -shared "-Wl,-Bsymbolic,--version-script=$root/grader/$1/exports.map" "${@:2}"; }
library emulator/runtime ./grader_{emulator,support,trace}_*.o -o libemulator.so
library host ./*libwarplab_runtime*.o -o libruntime.so
link -rdynamic ./grader_{worker,support}_*.o -o worker

run() {
  nvcc -std=c++20 -O2 -lineinfo -Xfatbin=-compress=false -gencode=arch=compute_80,code=compute_80 \
    --extended-lambda -Xcompiler=-fsigned-char -Xcudafe=--signed_chars \
    -ccbin aarch64-linux-gnu-g++ --target-directory "$(uname -m)-linux" -c "$1" -o program.obj
  aarch64-linux-gnu-g++ program.obj "$work/libruntime.so" -o program
  qemu-aarch64 ./worker "$work/libemulator.so" -- qemu-aarch64 ./program
}

for name in instructions fused_products grids groups language math patterns runtime_api warps; do
  run "$programs/$name.cu" | diff - "$programs/expected/$name.txt"
  echo "$name prints what the card printed."
done

# qemu-user keeps memory lower than a real machine does, so the address is written out.
cat >high.cu <<'CUDA'
__global__ void store(int* place) { *place = 1; }
int main() {
  store<<<1, 1>>>(reinterpret_cast<int*>(0xffff'e000'0000));
  cudaDeviceSynchronize();
}
CUDA
WARPLAB_TRACE_FD=4 run high.cu 4>trace
grep -q "which is host memory" trace
echo "An address above 2^47 is host memory."
