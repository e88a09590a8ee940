// The rival libraries, set up for one matrix.
#pragma once

#include <exception>
#include <gabbro/sparse.hpp>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reference.hpp"
#include "task.hpp"

namespace gabbro::bench {

// One way in which a peer does the work. It counts only if `failure` is empty.
struct PeerRun {
  std::string name;
  double seconds = 0;  // Of one product, or of a whole solve.
  Index iterations = 0;
  double error = 0;
  std::string failure;
};

struct PeerSolves {
  PeerRun textbook;           // The source of the iteration count.
  std::vector<PeerRun> runs;  // The timed rivals.
  std::string format;         // The storage that their products read.
};

template <class T>
class Peers {
 public:
  virtual ~Peers() = default;

  // Each way to multiply by the reference's random vector.
  virtual std::vector<PeerRun> products() = 0;
  virtual PeerSolves solve(Task task, std::span<const T> b) = 0;
};

// With `timed` off, there are no rivals, only the textbook's iteration count.
template <class T>
std::unique_ptr<Peers<T>> eigen_peers(const Reference<T>& reference, int threads, bool timed);

// They read the matrix's own CSR arrays, so it lies on a CUDA device and outlives them.
template <class T>
std::unique_ptr<Peers<T>> cuda_peers(const Reference<T>& reference, const SparseMatrix<T>& matrix);

// cuSPARSE's solve with the lower triangle, without its analysis, and its product A A.
template <class T>
PeerRun cuda_lower_solve(const Reference<T>& reference, const DeviceInfo& device);
template <class T>
PeerRun cuda_square(const Reference<T>& reference, const DeviceInfo& device);

// Runs measure(run), and turns an exception into that run's failure, so that the other runs still count.
template <class Measure>
PeerRun attempt(std::string name, Measure measure) {
  PeerRun run;
  run.name = std::move(name);
  try {
    measure(run);
  } catch (const std::exception& error) {
    run.failure = error.what();
  }
  return run;
}

inline void judge_product(PeerRun& run, ProductError product) {
  run.error = product.error;
  if (!product.correct) run.failure = "its product is wrong";
}

// Peers stop on the residual of their recurrence, which drifts from the true one, so they get some leeway.
inline void judge_solution(PeerRun& run, double residual) {
  run.error = residual;
  const bool solved = residual <= 10 * tolerance && run.iterations > 0 && run.iterations < iteration_cap;
  if (!solved) run.failure = "it did not reach the tolerance";
}

}  // namespace gabbro::bench
