// The quickest CG that cuSPARSE and cuBLAS allow: replayed from a CUDA graph, with the scalars on the device and the
// vector updates fused into two kernels. It never tests convergence, and is told how many iterations to run.
#pragma once

#include "peers/cuda_space.hpp"
#include "peers/textbook.hpp"

namespace gabbro::bench::cuda {

template <class T>
class GraphCg {
 public:
  GraphCg(const Context& context, const Space<T>& space, Index iterations)
      : context_(context),
        space_(space),
        iterations_(iterations),
        scalars_(context.allocate<double>(3 * scalar_stride)),
        workspace_(context.allocate<char>(workspace_bytes)),
        blas_(own<cublasHandle_t>("cublasCreate", cublasCreate, cublasDestroy)),
        state_{.size = space.size() * (is_complex<T> ? 2 : 1),
               .x = reinterpret_cast<double*>(space[textbook::x_slot]),
               .r = reinterpret_cast<double*>(space[r_slot]),
               .p = reinterpret_cast<double*>(space[p_slot]),
               .q = reinterpret_cast<double*>(space[q_slot]),
               .rho = scalars_.get(),
               .last_rho = scalars_.get() + scalar_stride,
               .curvature = scalars_.get() + (2 * scalar_stride)} {
    // In this order, for setting the stream resets the workspace. Without one, cuBLAS would allocate in the graph.
    check(cublasSetStream(blas_.get(), context.stream()), "cublasSetStream");
    check(cublasSetWorkspace(blas_.get(), workspace_.get(), workspace_bytes), "cublasSetWorkspace");
    check(cublasSetPointerMode(blas_.get(), CUBLAS_POINTER_MODE_DEVICE), "cublasSetPointerMode");

    // Kernels are loaded at their first launch, which had better not be under capture.
    start();
    iterate(1);
    context.finish();
    chunk_ = context.capture([&] { iterate(chunk_iterations); });
    single_ = context.capture([&] { iterate(1); });
    launch(chunk_);
    launch(single_);
    context.finish();
  }

  void solve() const {
    start();
    for (Index i = 0; i < iterations_ / chunk_iterations; ++i) launch(chunk_);
    for (Index i = 0; i < iterations_ % chunk_iterations; ++i) launch(single_);
    context_.finish();
  }

 private:
  static constexpr Index r_slot = 2;
  static constexpr Index p_slot = 3;
  static constexpr Index q_slot = 4;
  static constexpr Index chunk_iterations = 10;
  static constexpr Index scalar_stride = 32;
  static constexpr Index workspace_bytes = Index{32} << 20;

  void launch(const Owned<cudaGraphExec_t>& graph) const {
    check(cudaGraphLaunch(graph.get(), context_.stream()), "cudaGraphLaunch");
  }

  void dot(const double* x, const double* y, double* result) const {
    check(cublasDdot(blas_.get(), static_cast<int>(state_.size), x, 1, y, 1, result), "cublasDdot");
  }

  void start() const {
    space_.zero(space_[textbook::x_slot]);
    space_.copy(space_[textbook::b_slot], space_[r_slot]);
    space_.copy(space_[textbook::b_slot], space_[p_slot]);
    dot(state_.r, state_.r, state_.rho);
  }

  void iterate(Index count) const {
    for (Index i = 0; i < count; ++i) {
      space_.multiply(space_[p_slot], space_[q_slot]);
      dot(state_.p, state_.q, state_.curvature);
      check(cg_step(context_.stream(), state_), "cg_step");
      dot(state_.r, state_.r, state_.rho);
      check(cg_turn(context_.stream(), state_), "cg_turn");
    }
  }

  const Context& context_;
  const Space<T>& space_;
  Index iterations_;
  Owned<double*> scalars_;
  Owned<char*> workspace_;
  Owned<cublasHandle_t> blas_;
  CgState state_;
  Owned<cudaGraphExec_t> chunk_;
  Owned<cudaGraphExec_t> single_;
};

}  // namespace gabbro::bench::cuda
