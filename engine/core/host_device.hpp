#pragma once

// Marks code that is written once and runs both on CPU threads and in CUDA kernels.
#ifdef __CUDACC__
#define SKIAGRAM_HD __host__ __device__ __forceinline__
#else
#define SKIAGRAM_HD inline
#endif
