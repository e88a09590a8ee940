#include "peers/cuda_half.hpp"

#include <gabbro/half.h>

#include <gabbro/view.hpp>

#include "peers/cuda_context.hpp"

namespace gabbro::bench {

std::function<void()> cuda_half_product(const Queue& queue, const gabbro_batch_view& a, const gabbro_batch_view& b,
                                        const gabbro_batch_view& c) {
  cuda::check(cudaSetDevice(cuda::ordinal_of(queue.device())), "cudaSetDevice");
  const auto blas = cuda::own<cublasHandle_t>("cublasCreate", cublasCreate, cublasDestroy);
  cuda::check(cublasSetStream(blas.get(), static_cast<cudaStream_t>(queue.native())), "cublasSetStream");
  return [=] {
    const auto raw = [](const gabbro_batch_view& batch) { return Pointer<char>(batch.data).raw(); };
    const cudaDataType type = a.type == GABBRO_HALF ? CUDA_R_16F : CUDA_R_16BF;
    const int n = static_cast<int>(a.rows);
    const float one = 1;
    const float zero = 0;
    cuda::check(a.count == 1
                    ? cublasGemmEx(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, raw(a), type, n, raw(b), type,
                                   n, &zero, raw(c), type, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)
                    : cublasGemmStridedBatchedEx(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, raw(a), type, n,
                                                 a.stride, raw(b), type, n, b.stride, &zero, raw(c), type, n, c.stride,
                                                 static_cast<int>(a.count), CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                "cublasGemmEx");
  };
}

}  // namespace gabbro::bench
