// Where a round of a Krylov method stands. The device keeps it, and the host reads it once per chunk of iterations.
#ifndef GABBRO_KRYLOV_PROGRESS_H
#define GABBRO_KRYLOV_PROGRESS_H

// NOLINTBEGIN(modernize-macro-to-enum, modernize-use-using): OpenCL C reads this too
#define ROUND_RUNNING 0
#define ROUND_REACHED 1      // By the method's own estimate.
#define ROUND_CYCLE_ENDED 2  // The method has to restart.
#define ROUND_BREAKDOWN 3
#define ROUND_INDEFINITE 4
#define ROUND_NOT_FINITE 5
#define ROUND_DIVERGED 6

// The log is a ring of squared residual norms: iteration k has place k % LOG_LENGTH.
#define LOG_LENGTH 1024

#ifdef __cplusplus
#include "runtime/kernel/number.hpp"
namespace gabbro::impl {
#endif

typedef struct RoundProgress {
  i32 stop;
  i16 unused;  // It leaves a gap: Mesa 22's compiler crashes on copies of structs that have none.
  i64 iterations;
} RoundProgress;

#ifdef __cplusplus
}  // namespace gabbro::impl
#endif
// NOLINTEND(modernize-macro-to-enum, modernize-use-using)

#endif
