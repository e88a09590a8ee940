// LAPACK's syevd, gesdd and geev from OpenBLAS, each with the workspace that it asks for.
#include <climits>

#include "peers/openblas.hpp"
#include "spectral/peer.hpp"

namespace gabbro::bench {
namespace {

using namespace openblas;

using Syevd = void(Text, Text, Size, double*, Size, double*, double*, Size, int*, Size, int*, Length, Length);
using Gesdd = void(Text, Size, Size, double*, Size, double*, double*, Size, double*, Size, double*, Size, int*, int*,
                   Length);
using Geev = void(Text, Text, Size, double*, Size, double*, double*, double*, Size, double*, Size, double*, Size, int*,
                  Length, Length);

template <class T, class View>
T* raw(const View& view) {
  return Pointer<T>(view.data).raw();
}

std::shared_ptr<std::vector<double>> numbers(Index count) { return std::make_shared<std::vector<double>>(count); }

gabbro_matrix_view host_view(std::vector<double>& elements, int rows, int cols) {
  return MatrixView<double>(Pointer(elements.data()), rows, cols).c_view();
}

// Makes call(work, size) with the workspace that the size -1 asks for.
template <class Call>
std::function<void()> with_workspace(const Call& call) {
  double wanted = 0;
  call(&wanted, -1);
  if (wanted > INT_MAX) throw std::runtime_error("its workspace is too large for 32-bit integers");
  return [call, work = numbers(static_cast<Index>(wanted))] { call(work->data(), static_cast<int>(work->size())); };
}

// geev keeps a conjugate pair's real and imaginary parts in two columns, the value with a positive one first.
void unpack_pairs(Index n, const double* parts, const double* packed, const SpectralArrays& arrays) {
  auto* const values = raw<std::complex<double>>(arrays.values);
  auto* const vectors = raw<std::complex<double>>(arrays.right);
  for (Index j = 0; j < n; ++j) {
    values[j] = {parts[j], parts[n + j]};
    for (Index k = j * n; k < (j + 1) * n; ++k) {
      vectors[k] = packed[k];
      if (values[j].imag() > 0) vectors[k].imag(packed[k + n]);
      if (values[j].imag() < 0) vectors[k] = std::conj(vectors[k - n]);
    }
  }
}

class OpenBlasSpectral final : public SpectralPeer, Opened {
 public:
  OpenBlasSpectral(void* library, int threads) : Opened(library), threads_(threads) {}

  [[nodiscard]] std::vector<SpectralCall> prepare(const SpectralWork& work, const SpectralArrays& arrays) override {
    set_threads(threads_);
    const int n = static_cast<int>(work.cols);
    if (work.routine == SpectralRoutine::syev) return {syevd(n, arrays)};
    if (work.routine == SpectralRoutine::gesvd) return {gesdd(static_cast<int>(work.rows), n, arrays)};
    if (work.routine == SpectralRoutine::geev) return {geev(n, arrays)};
    return {};
  }

 private:
  [[nodiscard]] SpectralCall syevd(int n, const SpectralArrays& arrays) const {
    auto* const routine = find<Syevd>("dsyevd_");
    const int integer_count = 5 * n + 3;
    const auto integers = std::make_shared<std::vector<int>>(integer_count);
    const auto call = [=](double* work, int size) {
      routine("V", "L", &n, raw<double>(arrays.right), &n, raw<double>(arrays.values), work, &size, integers->data(),
              &integer_count, raw<int>(arrays.info), 1, 1);
    };
    return {.name = label() + " syevd", .input = arrays.right, .run = with_workspace(call)};
  }

  [[nodiscard]] SpectralCall gesdd(int m, int n, const SpectralArrays& arrays) const {
    auto* const routine = find<Gesdd>("dgesdd_");
    const auto copy = numbers(Index{m} * n);
    const auto integers = std::make_shared<std::vector<int>>(Index{8} * n);
    auto* const v = raw<double>(arrays.right);
    const auto call = [=](double* work, int size) {
      routine("S", &m, &n, copy->data(), &m, raw<double>(arrays.values), raw<double>(arrays.left), &m, v, &n, work,
              &size, integers->data(), raw<int>(arrays.info), 1);
    };
    const auto transpose = [=] {
      for (Index j = 0; j < n; ++j) {
        for (Index i = 0; i < j; ++i) std::swap(v[i + j * n], v[j + i * n]);
      }
    };
    return {label() + " gesdd", host_view(*copy, m, n), with_workspace(call), transpose};
  }

  [[nodiscard]] SpectralCall geev(int n, const SpectralArrays& arrays) const {
    auto* const routine = find<Geev>("dgeev_");
    const auto copy = numbers(Index{n} * n);
    const auto packed = numbers(Index{n} * n);
    const auto parts = numbers(Index{2} * n);
    const auto call = [=](double* work, int size) {
      routine("N", "V", &n, copy->data(), &n, parts->data(), parts->data() + n, nullptr, &n, packed->data(), &n, work,
              &size, raw<int>(arrays.info), 1, 1);
    };
    return {label() + " geev", host_view(*copy, n, n), with_workspace(call),
            [=] { unpack_pairs(n, parts->data(), packed->data(), arrays); }};
  }

  int threads_;
};

}  // namespace

std::unique_ptr<SpectralPeer> openblas_spectral_peer(int threads) {
  void* const library = open_library();
  return library != nullptr ? std::make_unique<OpenBlasSpectral>(library, threads) : nullptr;
}

}  // namespace gabbro::bench
