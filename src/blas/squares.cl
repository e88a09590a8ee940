// Blue's norm: tiny, middling and huge parts go to three sums, the first and last scaled by powers of two. In each
// range every square is a normal number, that of the least denormal too, and 2^41 of them do not overflow.
FUNCTION bool is_tiny(real part) { return fabs(part) < BY_PRECISION(0x1p-63F, 0x1p-511); }
FUNCTION bool is_huge(real part) { return fabs(part) > BY_PRECISION(0x1p40F, 0x1p486); }
FUNCTION real scaled_up(real value) { return value * BY_PRECISION(0x1p86F, 0x1p600); }
FUNCTION real scaled_down(real value) { return value * BY_PRECISION(0x1p-86F, 0x1p-600); }

typedef struct {
  real tiny;
  real middling;
  real huge;
} Squares;

// A NaN counts as middling.
FUNCTION Squares sorted_square(real part) {
  const real rising = is_tiny(part) ? scaled_up(1) : 1;
  const real scaled = part * (is_huge(part) ? scaled_down(1) : rising);
  const real square = scaled * scaled;
  const real unless_tiny = is_tiny(part) ? 0 : square;
  const Squares sorted = {is_tiny(part) ? square : 0, is_huge(part) ? 0 : unless_tiny, is_huge(part) ? square : 0};
  return sorted;
}

FUNCTION real norm_of(real tiny, real middling, real huge) {
  if (huge > 0) return scaled_up(sqrt(huge + scaled_down(scaled_down(middling))));
  // Below this bound the middling sum can be scaled up; above it, all the tiny squares are less than its rounding.
  if (middling < BY_PRECISION(0x1p-50F, 0x1p-500)) return scaled_down(sqrt(tiny + scaled_up(scaled_up(middling))));
  return sqrt(middling);
}
