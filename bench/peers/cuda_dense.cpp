// cuSOLVER's factorizations and cuBLAS's product, on the queue's own stream. Their workspace is allocated beforehand.
#include <gabbro/vector.hpp>

#include "batched/operands.hpp"
#include "dense/peer.hpp"
#include "peers/cuda_solver.hpp"

namespace gabbro::bench {
namespace {

using cuda::check;

template <class T>
struct DenseRoutines;

#define ROUTINES(T, X)                                                     \
  template <>                                                              \
  struct DenseRoutines<T> {                                                \
    static inline const auto getrf = cusolverDn##X##getrf;                 \
    static inline const auto potrf = cusolverDn##X##potrf;                 \
    static inline const auto geqrf = cusolverDn##X##geqrf;                 \
    static inline const auto getrf_room = cusolverDn##X##getrf_bufferSize; \
    static inline const auto potrf_room = cusolverDn##X##potrf_bufferSize; \
    static inline const auto geqrf_room = cusolverDn##X##geqrf_bufferSize; \
    static inline const auto gemm = cublas##X##gemm_v2;                    \
  }
ROUTINES(float, S);
ROUTINES(double, D);
ROUTINES(cuComplex, C);
ROUTINES(cuDoubleComplex, Z);

template <class T>
T* raw(const gabbro_address& address) {
  return Pointer<T>(address).raw();
}

class CudaDense final : public DensePeer {
 public:
  explicit CudaDense(Queue queue)
      : queue_(std::move(queue)), ordinal_(cuda::ordinal_of(queue_.device())), solver_(cuda::solver_on(queue_)) {
    auto* const stream = static_cast<cudaStream_t>(queue_.native());
    blas_ = cuda::own<cublasHandle_t>("cublasCreate", cublasCreate, cublasDestroy);
    check(cublasSetStream(blas_.get(), stream), "cublasSetStream");
  }

  [[nodiscard]] std::string name(const DenseWork& work) const override {
    return work.multiplies() ? "cuBLAS" : "cuSOLVER";
  }

  [[nodiscard]] std::function<void()> prepare(const DenseWork& work, const DenseArrays& arrays) override {
    if (!work.complex()) return work.single() ? prepare_as<float>(work, arrays) : prepare_as<double>(work, arrays);
    return work.single() ? prepare_as<cuComplex>(work, arrays) : prepare_as<cuDoubleComplex>(work, arrays);
  }

  // A data-centre chip has a multiply-add unit for every second one of single precision.
  [[nodiscard]] double plain_rate() const override {
    if (attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) != 2) return 0;
    const double lanes = attribute(cudaDevAttrComputeCapabilityMajor) >= 9 ? 64 : 32;
    return 2 * lanes * attribute(cudaDevAttrMultiProcessorCount) * attribute(cudaDevAttrClockRate) * 1e3;
  }

 private:
  [[nodiscard]] int attribute(cudaDeviceAttr which) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal_), "cudaDeviceGetAttribute");
    return value;
  }

  template <class T>
  std::function<void()> prepare_as(const DenseWork& work, const DenseArrays& arrays) {
    using Of = DenseRoutines<T>;
    const int m = static_cast<int>(work.rows);
    const int n = static_cast<int>(work.cols);
    T* const a = raw<T>(arrays.result.data);
    if (work.multiplies()) {
      return [=, blas = blas_.get()] {
        const Coefficients coefficients(work.single());
        check(Of::gemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, reinterpret_cast<const T*>(coefficients.one()),
                       raw<T>(arrays.a.data), n, raw<T>(arrays.b.data), n,
                       reinterpret_cast<const T*>(coefficients.zero()), a, n),
              "gemm");
      };
    }
    auto* const solver = solver_.get();
    constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
    int size = 0;
    if (work.routine == DenseRoutine::getrf) check(Of::getrf_room(solver, m, n, a, m, &size), "getrf_bufferSize");
    if (work.routine == DenseRoutine::potrf) check(Of::potrf_room(solver, lower, n, a, m, &size), "potrf_bufferSize");
    if (work.routine == DenseRoutine::geqrf) check(Of::geqrf_room(solver, m, n, a, m, &size), "geqrf_bufferSize");
    const auto room =
        std::make_shared<Vector<float>>(Vector<float>::uninitialized(queue_, size * Index{sizeof(T) / 4}));
    return [=] {
      T* const scratch = raw<T>(room->data().address());
      int* const info = raw<int>(arrays.info.data);
      if (work.routine == DenseRoutine::getrf) {
        check(Of::getrf(solver, m, n, a, m, scratch, raw<int>(arrays.pivots.data), info), "getrf");
      } else if (work.routine == DenseRoutine::potrf) {
        check(Of::potrf(solver, lower, n, a, m, scratch, size, info), "potrf");
      } else {
        check(Of::geqrf(solver, m, n, a, m, raw<T>(arrays.tau.data), scratch, size, info), "geqrf");
      }
    };
  }

  Queue queue_;
  int ordinal_;
  cuda::Owned<cublasHandle_t> blas_;
  cuda::Owned<cusolverDnHandle_t> solver_;
};

}  // namespace

std::unique_ptr<DensePeer> cuda_dense_peer(const Queue& queue) { return std::make_unique<CudaDense>(queue); }

}  // namespace gabbro::bench
