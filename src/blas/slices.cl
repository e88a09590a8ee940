#include "blas/result.cl"

enum { elements_for_lone_thread = 256, elements_each = GROUP_SIZE == 1 ? elements_for_lone_thread : 1 };

// Adds up the slices of a product, which lie one after the other, by columns. `strands` threads share an element.
// Shared memory holds a scalar for each thread.
KERNEL(add_slices, RESULT VALUE(i32, slices) VALUE(i32, strands) IN(scalar, partials)) {
  LOCAL scalar* const shares = SHARED(scalar);
  const i32 teams = GROUP_SIZE / strands;
  for (i32 turn = 0; turn < elements_each; ++turn) {
    const i64 element = (GROUP_ID * elements_each + turn) * teams + THREAD_ID % teams;
    const i64 i = element % rows;
    const i64 j = element / rows;
    const bool wanted = j < cols && least <= i - j && i - j <= most;
    scalar sum = ZERO;
    for (i32 k = THREAD_ID / teams; k < (wanted ? slices : 0); k += strands) sum += partials[k * rows * cols + element];
    shares[THREAD_ID] = sum;
    BARRIER();
    if (wanted && THREAD_ID < teams) {
      for (i32 k = 1; k < strands; ++k) sum += shares[k * teams + THREAD_ID];
      update(coefficient(alpha_value, alpha_on_device), sum, coefficient(beta_value, beta_on_device),
             c + i * c_down + j * c_across, real_diagonal != 0 && i == j);
    }
  }
}
