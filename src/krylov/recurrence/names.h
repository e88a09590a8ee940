// What a method's loop on the host and its scalar steps on the device both name.
#ifndef GABBRO_KRYLOV_RECURRENCE_NAMES_H
#define GABBRO_KRYLOV_RECURRENCE_NAMES_H

#ifdef __cplusplus
namespace gabbro::impl {
#endif

// Places in the array of a method's scalars. A round starts with UNIT at 1, and all others at 0.
enum Slot {
  UNIT,
  RESIDUAL_SQUARED,
  LEAST_SQUARED,
  ALPHA,
  BETA,
  BETA_SQUARED,
  OMEGA,
  RHO,
  // Quasi-minimal residuals.
  TAU_SQUARED,
  ETA,
  KEPT,
  KEPT_BEFORE,
  // Lanczos and Golub-Kahan, whose vectors are stored without being normalized.
  NU,
  NU_BEFORE,
  V_SQUARED,
  SHRUNK_BY,
  PRECOND_SIGN,
  OPERATOR_NORM,
  OF_PRODUCT,
  OF_CURRENT,
  OF_PREVIOUS,
  // The rotations of MINRES, LSQR and LSMR.
  COSINE,
  SINE,
  THETA,
  PHI,
  PHI_BAR,
  ALPHA_BAR,
  DELTA_BAR,
  NORMAL,
  NORMAL_TARGET,
  // LSMR's second rotation, and the third that gives it the residual's norm.
  COSINE_BAR,
  SINE_BAR,
  THETA_BAR,
  RHO_BAR,
  ZETA,
  ZETA_BAR,
  RHO_DOT,
  PHI_DOT,
  THETA_TILDE,
  TAU_TILDE,
  // The weights of the directions.
  OF_NEW,
  OF_LAST,
  OF_OLDER,
  STEP_LENGTH,
  // IDR has s weights here, and then its projections, its right-hand side and its s x s matrix.
  IDR_WEIGHTS
};

#define IDR_PROJECTIONS(s) (IDR_WEIGHTS + (s))
#define IDR_RIGHT_SIDE(s) (IDR_WEIGHTS + 2 * (s))
#define IDR_MATRIX(s) (IDR_WEIGHTS + 3 * (s))
#define SLOT_COUNT(s) (IDR_MATRIX(s) + (s) * (s))

// A coefficient is its slot, with these flags.
enum { SLOT_MASK = 0xFFFFFF, NEGATED = 1 << 24, CONJUGATED = 1 << 25 };

enum Step {
  NO_STEP,
  FIND_ALPHA,
  FIND_BETA,
  WATCH_GROWTH,
  SMOOTHING_BEGIN,
  SMOOTHING_WEIGHTS,
  MINRES_BEGIN,
  MINRES_LANCZOS,
  MINRES_ROTATE,
  BIDIAGONAL_BETA,
  BIDIAGONAL_BEGIN,
  BIDIAGONAL_GO_ON,
  LSQR_ROTATE,
  LSMR_ROTATE,
  IDR_BEGIN,
  IDR_SOLVE,
  IDR_BIORTHOGONALIZE,
  IDR_OMEGA
};

// A step gets two pairs of inner products, <w, y> and <y, y>.
enum Total { FIRST_CROSS, FIRST_SQUARES, SECOND_CROSS, SECOND_SQUARES };

// Where the squared residual of an iteration that has ended comes from.
enum Estimate { NOT_ENDED, FROM_FIRST, FROM_SECOND, FROM_SLOT };

enum DiagonalUse { AS_IT_IS, ITS_CONJUGATE, ITS_MAGNITUDE };

enum { SHADOWS_AT_ONCE = 4 };

#ifdef __cplusplus
}  // namespace gabbro::impl
#endif

#endif
