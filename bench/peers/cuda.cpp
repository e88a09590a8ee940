// cuSPARSE and cuBLAS. Their solvers get whichever of cuSPARSE's products is fastest on the matrix.
#include <array>
#include <string>

#include "peers/cuda_graph_cg.hpp"
#include "peers/peers.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

struct Format {
  const char* name;
  cusparseSpMVAlg_t algorithm;
};

constexpr std::array formats{Format{"cuSPARSE CSR 1", CUSPARSE_SPMV_CSR_ALG1},
                             Format{"cuSPARSE CSR 2", CUSPARSE_SPMV_CSR_ALG2},
                             Format{"cuSPARSE SELL", CUSPARSE_SPMV_SELL_ALG1}};

template <class T>
class CudaPeers final : public Peers<T> {
 public:
  CudaPeers(const Reference<T>& reference, const SparseMatrix<T>& matrix)
      : reference_(reference),
        context_(cuda::ordinal_of(matrix.queue().device())),
        x_(context_.allocate<T>(matrix.cols())),
        y_(context_.allocate<T>(matrix.rows())) {
    matrix.queue().finish();
    context_.upload(reference.random(), x_.get());
    for (const Format& format : formats) {
      products_.push_back(attempt(format.name, [&](PeerRun& run) { try_format(matrix, format, run); }));
    }
  }

  std::vector<PeerRun> products() override { return products_; }

  PeerSolves solve(Task task, std::span<const T> b) override {
    if (!fastest_) throw std::runtime_error("none of cuSPARSE's products works: " + products_.front().failure);
    const cuda::Space<T> space(context_, *fastest_, std::ssize(b), vector_count(task));
    context_.upload(b, space[textbook::b_slot]);
    if (task.jacobi) context_.upload<T>(reference_.inverse_diagonal(), space[textbook::inverse_diagonal_slot]);

    const auto measure = [&](PeerRun& run, auto solve_once) {
      run.seconds = median_seconds(peer_budget, [&] { return wall_seconds(solve_once); });
      judge_solution(run, reference_.residual(b, context_.download(space[textbook::x_slot], space.size())));
    };
    const PeerRun loop = attempt("cuSPARSE+cuBLAS loop", [&](PeerRun& run) {
      const auto solve_within = [&](Index cap) {
        run.iterations = textbook::solve(space, task, cap);
        context_.finish();
      };
      solve_within(warm_up_iterations);
      measure(run, [&] { solve_within(iteration_cap); });
    });
    PeerSolves solves{.textbook = loop, .runs = {loop}, .format = fastest_run_.name};
    if (task.method == Method::cg && !task.jacobi && loop.failure.empty()) {
      solves.runs.push_back(attempt("cuSPARSE+cuBLAS graph", [&](PeerRun& run) {
        run.iterations = loop.iterations;
        const cuda::GraphCg<T> graph(context_, space, run.iterations);
        measure(run, [&] { graph.solve(); });
      }));
    }
    return solves;
  }

 private:
  void try_format(const SparseMatrix<T>& matrix, const Format& format, PeerRun& run) {
    auto product =
        std::make_unique<cuda::Product<T>>(context_, matrix, reference_.matrix(), format.algorithm, x_.get(), y_.get());
    const auto multiply = [&] {
      for (int i = 0; i < products_per_sample; ++i) (*product)(x_.get(), y_.get());
    };
    context_.fill_bytes(y_.get(), matrix.rows(), 0);
    multiply();
    run.seconds = median_seconds(peer_budget, [&] { return context_.device_seconds(multiply); }) / products_per_sample;
    judge_product(run, reference_.check_product(context_.download(y_.get(), matrix.rows())));
    if (run.failure.empty() && (!fastest_ || run.seconds < fastest_run_.seconds)) {
      fastest_ = std::move(product);
      fastest_run_ = run;
    }
  }

  const Reference<T>& reference_;
  cuda::Context context_;
  cuda::Owned<T*> x_;
  cuda::Owned<T*> y_;
  std::vector<PeerRun> products_;
  std::unique_ptr<cuda::Product<T>> fastest_;
  PeerRun fastest_run_;
};

}  // namespace

template <class T>
std::unique_ptr<Peers<T>> cuda_peers(const Reference<T>& reference, const SparseMatrix<T>& matrix) {
  return std::make_unique<CudaPeers<T>>(reference, matrix);
}

template std::unique_ptr<Peers<double>> cuda_peers(const Reference<double>&, const SparseMatrix<double>&);
template std::unique_ptr<Peers<std::complex<double>>> cuda_peers(const Reference<std::complex<double>>&,
                                                                 const SparseMatrix<std::complex<double>>&);

}  // namespace gabbro::bench
