// For clangd alone: what nvcc knows without an #include, and clang may not.
#pragma once

template <class... Values>
__device__ int printf(const char* format, Values... values);

template <class A, class B>
auto min(A a, B b) -> decltype(a + b);
template <class A, class B>
auto max(A a, B b) -> decltype(a + b);

template <class T>
__device__ T __ldca(const T* address);
template <class T>
__device__ T __ldcg(const T* address);
template <class T>
__device__ T __ldcs(const T* address);
template <class T>
__device__ T __ldcv(const T* address);
template <class T, class Value>
__device__ void __stcg(T* address, Value value);
template <class T, class Value>
__device__ void __stcs(T* address, Value value);
