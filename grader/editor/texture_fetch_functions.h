// For clangd alone: clang includes this header, which CUDA 12 and later no longer have.
