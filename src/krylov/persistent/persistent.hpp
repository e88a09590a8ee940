// Small and medium systems are bound by the latency of launches. On CUDA one kernel then runs many iterations, with the
// matrix and the vectors on the chip.
#pragma once

#include <vector>

#include "krylov/method.hpp"
#include "runtime/kernel.hpp"

namespace gabbro::impl {

struct PersistentShape {
  const KernelId* kernel;
  int threads;
  int passes;  // Rows that a thread has.
};

struct PersistentMethod {
  std::vector<PersistentShape> shapes;
  Index work_vectors = 0;
  Index sums = 0;  // The most in one reduction.
  Index shared_scalars_per_row = 0;
  Index shared_scalars = 0;
  Index least_advance = 1;
};

// A method that keeps its vectors in registers, and has the kernels one_row and two_rows.
template <class T, const KernelFamily* Family>
PersistentMethod short_recurrence() {
  static constexpr KernelId one_row{Family, "one_row", variant_of<T>, true};
  static constexpr KernelId two_rows{Family, "two_rows", variant_of<T>, true};
  return {.shapes = {{&one_row, 128, 1},
                     {&one_row, 256, 1},
                     {&one_row, 512, 1},
                     {&two_rows, 384, 2},
                     {&two_rows, 512, 2},
                     {&two_rows, 768, 2},
                     {&two_rows, 1024, 2}},
          .work_vectors = 6,
          .sums = 3};
}

// Null unless the operator is a matrix that fits on the chip, and that would run faster there.
template <class T>
std::unique_ptr<Krylov<T>> make_persistent(const MethodSetup<T>& setup, const PersistentMethod& method);

}  // namespace gabbro::impl
