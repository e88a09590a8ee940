// Sums of squares that neither overflow nor underflow. The including file includes core/reduce.cl.

// The power of two at or below a size, but a normal number whose reciprocal is one too. A NaN gives the least.
FUNCTION i32 exponent_of(real size) { return ilogb(fmin(fmax(size, LEAST_NORMAL), 1 / LEAST_NORMAL)); }

FUNCTION real power_of_two(i32 exponent) { return (real)ldexp((real)1, exponent); }

FUNCTION real group_total(Group group, real value) { return real_part(group_sum(group, SCALAR(value, 0))); }
