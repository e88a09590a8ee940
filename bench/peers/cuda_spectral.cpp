// cuSOLVER's symmetric eigensolvers and its SVD by the polar decomposition, on the queue's own stream.
#include <gabbro/matrix.hpp>

#include "peers/cuda_solver.hpp"
#include "spectral/peer.hpp"

namespace gabbro::bench {
namespace {

using cuda::check;

constexpr auto vectors = CUSOLVER_EIG_MODE_VECTOR;
constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto real = CUDA_R_64F;

template <class View>
double* raw(const View& view) {
  return Pointer<double>(view.data).raw();
}

int* info_of(const SpectralArrays& arrays) { return Pointer<int>(arrays.info.data).raw(); }

struct Room {
  // The query writes both sizes.
  template <class Query>
  Room(const Queue& queue, const char* call, Query query) {
    check(query(&device_bytes, &host_bytes), call);
    on_device = Vector<double>::uninitialized(queue, static_cast<Index>(device_bytes / sizeof(double)) + 1);
    host.resize(host_bytes);
  }

  [[nodiscard]] double* device() { return on_device->data().raw(); }

  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  std::optional<Vector<double>> on_device;
  std::vector<std::byte> host;
};

class CudaSpectral final : public SpectralPeer {
 public:
  explicit CudaSpectral(Queue queue) : queue_(std::move(queue)), solver_(cuda::solver_on(queue_)) {
    cusolverDnParams_t params = nullptr;
    check(cusolverDnCreateParams(&params), "cusolverDnCreateParams");
    params_ = {params, cusolverDnDestroyParams};
    syevjInfo_t jacobi = nullptr;
    check(cusolverDnCreateSyevjInfo(&jacobi), "cusolverDnCreateSyevjInfo");
    jacobi_ = {jacobi, cusolverDnDestroySyevjInfo};
  }

  [[nodiscard]] std::vector<SpectralCall> prepare(const SpectralWork& work, const SpectralArrays& arrays) override {
    constexpr Index highest_jacobi_order = 32;
    if (work.routine == SpectralRoutine::syev) return {syevd(work.cols, arrays)};
    if (work.routine == SpectralRoutine::gesvd) return {gesvdp(work.rows, work.cols, arrays)};
    std::vector<SpectralCall> calls;
    if (work.routine != SpectralRoutine::syev_batched) return calls;
    if (work.cols <= highest_jacobi_order) {
      calls.push_back(syevj_batched(static_cast<int>(work.cols), static_cast<int>(work.count), arrays));
    }
#if CUSOLVER_VERSION >= 11701
    calls.push_back(syev_batched(work.cols, work.count, arrays));
#endif
    return calls;
  }

 private:
  [[nodiscard]] SpectralCall syevd(Index n, const SpectralArrays& arrays) const {
    const auto room = std::make_shared<Room>(queue_, "syevd_bufferSize", [&](auto... bytes) {
      return cusolverDnXsyevd_bufferSize(solver_.get(), params_.get(), vectors, lower, n, real, raw(arrays.right), n,
                                         real, raw(arrays.values), real, bytes...);
    });
    const auto run = [=, this] {
      check(cusolverDnXsyevd(solver_.get(), params_.get(), vectors, lower, n, real, raw(arrays.right), n, real,
                             raw(arrays.values), real, room->device(), room->device_bytes, room->host.data(),
                             room->host_bytes, info_of(arrays)),
            "syevd");
    };
    return {.name = "cuSOLVER syevd", .input = arrays.right, .run = run};
  }

  [[nodiscard]] SpectralCall gesvdp(Index m, Index n, const SpectralArrays& arrays) const {
    constexpr int thin = 1;
    const auto copy = std::make_shared<Matrix<double>>(Matrix<double>::uninitialized(queue_, m, n));
    const auto room = std::make_shared<Room>(queue_, "gesvdp_bufferSize", [&](auto... bytes) {
      return cusolverDnXgesvdp_bufferSize(solver_.get(), params_.get(), vectors, thin, m, n, real,
                                          copy->view().data().raw(), m, real, raw(arrays.values), real,
                                          raw(arrays.left), m, real, raw(arrays.right), n, real, bytes...);
    });
    const auto run = [=, this] {
      double perturbation = 0;
      check(cusolverDnXgesvdp(solver_.get(), params_.get(), vectors, thin, m, n, real, copy->view().data().raw(), m,
                              real, raw(arrays.values), real, raw(arrays.left), m, real, raw(arrays.right), n, real,
                              room->device(), room->device_bytes, room->host.data(), room->host_bytes, info_of(arrays),
                              &perturbation),
            "gesvdp");
    };
    return {.name = "cuSOLVER gesvdp", .input = copy->view().c_view(), .run = run};
  }

  [[nodiscard]] SpectralCall syevj_batched(int n, int count, const SpectralArrays& arrays) const {
    int size = 0;
    check(cusolverDnDsyevjBatched_bufferSize(solver_.get(), vectors, lower, n, raw(arrays.right), n, raw(arrays.values),
                                             &size, jacobi_.get(), count),
          "syevjBatched_bufferSize");
    const auto room = std::make_shared<Vector<double>>(Vector<double>::uninitialized(queue_, Index{size} + 1));
    const auto run = [=, this] {
      check(cusolverDnDsyevjBatched(solver_.get(), vectors, lower, n, raw(arrays.right), n, raw(arrays.values),
                                    room->data().raw(), size, info_of(arrays), jacobi_.get(), count),
            "syevjBatched");
    };
    return {.name = "cuSOLVER syevjBatched", .input = arrays.right, .run = run};
  }

#if CUSOLVER_VERSION >= 11701
  [[nodiscard]] SpectralCall syev_batched(Index n, Index count, const SpectralArrays& arrays) const {
    const auto room = std::make_shared<Room>(queue_, "syevBatched_bufferSize", [&](auto... bytes) {
      return cusolverDnXsyevBatched_bufferSize(solver_.get(), params_.get(), vectors, lower, n, real, raw(arrays.right),
                                               n, real, raw(arrays.values), real, bytes..., count);
    });
    const auto run = [=, this] {
      check(cusolverDnXsyevBatched(solver_.get(), params_.get(), vectors, lower, n, real, raw(arrays.right), n, real,
                                   raw(arrays.values), real, room->device(), room->device_bytes, room->host.data(),
                                   room->host_bytes, info_of(arrays), count),
            "syevBatched");
    };
    return {.name = "cuSOLVER syevBatched", .input = arrays.right, .run = run};
  }
#endif

  Queue queue_;
  cuda::Owned<cusolverDnHandle_t> solver_;
  cuda::Owned<cusolverDnParams_t> params_;
  cuda::Owned<syevjInfo_t> jacobi_;
};

}  // namespace

std::unique_ptr<SpectralPeer> cuda_spectral_peer(const Queue& queue) { return std::make_unique<CudaSpectral>(queue); }

}  // namespace gabbro::bench
