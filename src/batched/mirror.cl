// A sign of -1 conjugates, with no branch in an inner loop.
FUNCTION scalar mirrored(scalar x, real sign) { return SCALAR(real_part(x), sign * imag_part(x)); }
