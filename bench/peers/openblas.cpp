// Opening OpenBLAS, and its factorizations and products: for a batch a loop, with the threads across it.
#include "peers/openblas.hpp"

#include <algorithm>
#include <stdexcept>
#include <thread>

#include "batched/peer.hpp"
#include "dense/peer.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace gabbro::bench {
namespace openblas {

void* open_library() {
#ifdef _WIN32
  return LoadLibraryA("libopenblas.dll");
#else
  void* const library = dlopen("libopenblas.so.0", RTLD_NOW);
  return library != nullptr ? library : dlopen("libopenblas.dylib", RTLD_NOW);
#endif
}

void* Opened::symbol(const std::string& name) const {
#ifdef _WIN32
  auto* const found = reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library_), name.c_str()));
#else
  void* const found = dlsym(library_, name.c_str());
#endif
  if (found == nullptr) throw std::runtime_error("OpenBLAS has no " + name);
  return found;
}

}  // namespace openblas

namespace {

using namespace openblas;

using Getrf = void(Size, Size, void*, Size, int*, int*);
using Getrs = void(Text, Size, Size, const void*, Size, const int*, void*, Size, int*, Length);
using Potrf = void(Text, Size, void*, Size, int*, Length);
using Geqrf = void(Size, Size, void*, Size, void*, void*, Size, int*);
using Gemm = void(Text, Text, Size, Size, Size, const void*, const void*, Size, const void*, Size, const void*, void*,
                  Size, Length, Length);
using Trsm = void(Text, Text, Text, Text, Size, Size, const void*, const void*, Size, void*, Size, Length, Length,
                  Length, Length);

class OpenBlas final : public BatchedPeer, Opened {
 public:
  OpenBlas(void* library, int threads) : Opened(library), threads_(threads) {}

  [[nodiscard]] std::string name(Routine /*routine*/) const override { return label(); }

  [[nodiscard]] bool writes_info(Routine routine) const override {
    return routine != Routine::gemm && routine != Routine::trsm;
  }

  [[nodiscard]] std::function<void()> prepare(const Workload& work, const Arrays& arrays) override {
    set_threads(1);
    return [share = share_of(work, arrays), count = work.count, threads = std::min<Index>(threads_, work.count)] {
      std::vector<std::thread> helpers;
      for (Index t = 1; t < threads; ++t) helpers.emplace_back(share, count * t / threads, count * (t + 1) / threads);
      share(0, count / threads);
      for (std::thread& helper : helpers) helper.join();
    };
  }

 private:
  // The work of one thread, on problems from `begin` to `end`.
  [[nodiscard]] std::function<void(Index, Index)> share_of(const Workload& work, const Arrays& arrays) const {
    const std::string type(1, work.type);
    auto* const getrf = find<Getrf>(type + "getrf_");
    auto* const getrs = find<Getrs>(type + "getrs_");
    auto* const potrf = find<Potrf>(type + "potrf_");
    auto* const geqrf = find<Geqrf>(type + "geqrf_");
    auto* const gemm = find<Gemm>(type + "gemm_");
    auto* const trsm = find<Trsm>(type + "trsm_");
    return [=](Index begin, Index end) {
      const int n = static_cast<int>(work.order);
      const int one = 1;
      const int scratch_size = 64 * n;
      std::vector<std::complex<double>> scratch(scratch_size);
      const Coefficients coefficients(work.single());
      const Index vector_words = work.order * work.element_bytes() / 4;
      const Index matrix_words = vector_words * n;
      int* const a = arrays.a.data().raw();
      int* const b = arrays.b.data().raw();
      int* const result = arrays.result.data().raw();
      int* const pivots = arrays.pivots.data().raw();
      int* const info = arrays.info.data().raw();
      for (Index k = begin; k < end && work.routine != Routine::getrs; ++k) {
        const Index at = k * matrix_words;
        if (work.routine == Routine::potrf) {
          potrf("L", &n, a + at, &n, info + k, 1);
        } else if (work.routine == Routine::geqrf) {
          geqrf(&n, &n, a + at, &n, result + k * vector_words, scratch.data(), &scratch_size, info + k);
        } else if (work.routine == Routine::gemm) {
          gemm("N", "N", &n, &n, &n, coefficients.one(), a + at, &n, b + at, &n, coefficients.zero(), result + at, &n,
               1, 1);
        } else if (work.routine == Routine::trsm) {
          trsm("L", "L", "N", "N", &n, &n, coefficients.one(), a + at, &n, b + at, &n, 1, 1, 1, 1);
        } else {
          getrf(&n, &n, a + at, &n, pivots + k * n, info + k);
        }
      }
      for (Index solve = 0; solve < work.solves(); ++solve) {
        for (Index k = begin; k < end; ++k) {
          int* const x = b + (solve * work.count + k) * vector_words;
          getrs("N", &n, &one, a + k * matrix_words, &n, pivots + k * n, x, &n, info + k, 1);
        }
      }
    };
  }

  int threads_;
};

class OpenBlasDense final : public DensePeer, Opened {
 public:
  OpenBlasDense(void* library, int threads) : Opened(library), threads_(threads) {}

  [[nodiscard]] std::string name(const DenseWork& /*work*/) const override { return label(); }

  [[nodiscard]] std::function<void()> prepare(const DenseWork& work, const DenseArrays& arrays) override {
    set_threads(threads_);
    const std::string type(1, work.type);
    auto* const getrf = find<Getrf>(type + "getrf_");
    auto* const potrf = find<Potrf>(type + "potrf_");
    auto* const geqrf = find<Geqrf>(type + "geqrf_");
    auto* const gemm = find<Gemm>(type + "gemm_");
    const int m = static_cast<int>(work.rows);
    const int n = static_cast<int>(work.cols);
    const int scratch_size = 64 * n;
    return [=, scratch = std::vector<std::complex<double>>(scratch_size)]() mutable {
      const auto raw = [](const auto& view) { return Pointer<int>(view.data).raw(); };
      const Coefficients coefficients(work.single());
      int* const result = raw(arrays.result);
      if (work.routine == DenseRoutine::getrf) {
        getrf(&m, &n, result, &m, raw(arrays.pivots), raw(arrays.info));
      } else if (work.routine == DenseRoutine::potrf) {
        potrf("L", &n, result, &m, raw(arrays.info), 1);
      } else if (work.routine == DenseRoutine::geqrf) {
        geqrf(&m, &n, result, &m, raw(arrays.tau), scratch.data(), &scratch_size, raw(arrays.info));
      } else {
        gemm("N", "N", &n, &n, &n, coefficients.one(), raw(arrays.a), &n, raw(arrays.b), &n, coefficients.zero(),
             result, &n, 1, 1);
      }
    };
  }

 private:
  int threads_;
};

}  // namespace

std::unique_ptr<BatchedPeer> openblas_peer(int threads) {
  void* const library = open_library();
  return library != nullptr ? std::make_unique<OpenBlas>(library, threads) : nullptr;
}

std::unique_ptr<DensePeer> openblas_dense_peer(int threads) {
  void* const library = open_library();
  return library != nullptr ? std::make_unique<OpenBlasDense>(library, threads) : nullptr;
}

}  // namespace gabbro::bench
