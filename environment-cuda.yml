# The CUDA toolkit, with the newest g++ that it accepts. ./warplab creates it where there is none.
name: warplab-cuda
channels: [conda-forge, nodefaults]
dependencies:
  - cuda-nvcc >=12.6,<14  # ./warplab takes 12 for a card or a driver that needs it
  - cuda-cudart-dev
  - cuda-cccl
  - gxx
