// The batched routines of cuBLAS and cuSOLVER, on the queue's own stream. Their arrays of pointers are not timed.
#include "batched/peer.hpp"
#include "peers/cuda_solver.hpp"

namespace gabbro::bench {
namespace {

using cuda::check;

template <class T>
struct Routines;

#define ROUTINES(T, X)                                             \
  template <>                                                      \
  struct Routines<T> {                                             \
    static inline const auto getrf = cublas##X##getrfBatched;      \
    static inline const auto getrs = cublas##X##getrsBatched;      \
    static inline const auto potrf = cusolverDn##X##potrfBatched;  \
    static inline const auto geqrf = cublas##X##geqrfBatched;      \
    static inline const auto gemm = cublas##X##gemmStridedBatched; \
    static inline const auto trsm = cublas##X##trsmBatched;        \
  }
ROUTINES(float, S);
ROUTINES(double, D);
ROUTINES(cuComplex, C);
ROUTINES(cuDoubleComplex, Z);

// What getrs and geqrf leave on the host: minus the position of a wrong argument.
void check_arguments(int info, const char* call) {
  if (info != 0) cuda::fail(call, ("argument " + std::to_string(-info) + " is wrong").c_str());
}

class CudaBatched final : public BatchedPeer {
 public:
  explicit CudaBatched(BatchStorage& storage) : storage_(storage), solver_(cuda::solver_on(storage.queue())) {
    auto* const stream = static_cast<cudaStream_t>(storage.queue().native());
    blas_ = cuda::own<cublasHandle_t>("cublasCreate", cublasCreate, cublasDestroy);
    check(cublasSetStream(blas_.get(), stream), "cublasSetStream");
  }

  [[nodiscard]] std::string name(Routine routine) const override {
    return routine == Routine::potrf ? "cuSOLVER" : "cuBLAS";
  }

  [[nodiscard]] bool writes_info(Routine routine) const override {
    return routine == Routine::getrf || routine == Routine::getrf_and_solves || routine == Routine::potrf;
  }

  [[nodiscard]] std::function<void()> prepare(const Workload& work, const Arrays& arrays) override {
    if (!work.complex()) return work.single() ? prepare_as<float>(work, arrays) : prepare_as<double>(work, arrays);
    return work.single() ? prepare_as<cuComplex>(work, arrays) : prepare_as<cuDoubleComplex>(work, arrays);
  }

 private:
  // On the device: `count` pointers to the As, and then those to each B, tau or right-hand side.
  template <class T>
  T** upload_pointers(const Workload& work, const Arrays& arrays) {
    std::vector<Index> addresses;
    const auto add = [&](Words array, Index count, Index stride) {
      const auto first = static_cast<Index>(reinterpret_cast<std::uintptr_t>(array.data().raw()));
      for (Index k = 0; k < count; ++k) addresses.push_back(first + k * stride * Index{sizeof(T)});
    };
    add(arrays.a, work.count, work.order * work.order);
    if (work.routine == Routine::trsm) add(arrays.b, work.count, work.order * work.order);
    if (work.routine == Routine::geqrf) add(arrays.result, work.count, work.order);
    add(arrays.b, work.count * work.solves(), work.order);
    return Pointer<T*>(storage_.upload(BatchStorage::Slot::pointers, addresses).data().address()).raw();
  }

  template <class T>
  std::function<void()> prepare_as(const Workload& work, const Arrays& arrays) {
    return [=, a = upload_pointers<T>(work, arrays), blas = blas_.get(), solver = solver_.get()] {
      using Call = Routines<T>;
      const int n = static_cast<int>(work.order);
      const int count = static_cast<int>(work.count);
      T** const second = a + work.count;
      int* const pivots = arrays.pivots.data().raw();
      int* const info = arrays.info.data().raw();
      const Coefficients coefficients(work.single());
      const auto* const one = reinterpret_cast<const T*>(coefficients.one());
      const auto* const zero = reinterpret_cast<const T*>(coefficients.zero());
      int host_info = 0;
      if (work.routine == Routine::potrf) {
        check(Call::potrf(solver, CUBLAS_FILL_MODE_LOWER, n, a, n, info, count), "potrfBatched");
      } else if (work.routine == Routine::geqrf) {
        check(Call::geqrf(blas, n, n, a, n, second, &host_info, count), "geqrfBatched");
        check_arguments(host_info, "geqrfBatched");
      } else if (work.routine == Routine::gemm) {
        const auto first = [](Words array) { return reinterpret_cast<T*>(array.data().raw()); };
        const Index area = work.order * work.order;
        check(Call::gemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, one, first(arrays.a), n, area, first(arrays.b), n,
                         area, zero, first(arrays.result), n, area, count),
              "gemmStridedBatched");
      } else if (work.routine == Routine::trsm) {
        check(Call::trsm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n, n, one,
                         a, n, second, n, count),
              "trsmBatched");
      } else if (work.routine != Routine::getrs) {
        check(Call::getrf(blas, n, a, n, pivots, info, count), "getrfBatched");
      }
      for (Index solve = 0; solve < work.solves(); ++solve) {
        check(Call::getrs(blas, CUBLAS_OP_N, n, 1, a, n, pivots, second + solve * work.count, n, &host_info, count),
              "getrsBatched");
        check_arguments(host_info, "getrsBatched");
      }
    };
  }

  BatchStorage& storage_;
  cuda::Owned<cublasHandle_t> blas_;
  cuda::Owned<cusolverDnHandle_t> solver_;
};

}  // namespace

std::unique_ptr<BatchedPeer> cuda_batched_peer(BatchStorage& storage) { return std::make_unique<CudaBatched>(storage); }

}  // namespace gabbro::bench
