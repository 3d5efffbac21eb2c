#pragma once

// Marks code that is written once and runs both on CPU threads and in CUDA kernels.
#ifdef __CUDACC__
#define SKIAGRAM_HD __host__ __device__ __forceinline__
#else
#define SKIAGRAM_HD inline
#endif

// Marks a loop that seldom repeats, and would only crowd a card's instruction cache if it were unrolled.
#ifdef __CUDA_ARCH__
#define SKIAGRAM_ROLLED _Pragma("unroll 1")
#else
#define SKIAGRAM_ROLLED
#endif
