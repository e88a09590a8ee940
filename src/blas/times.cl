// A factor of 1 is left out, so that infinities, denormals and the signs of zeros stay as they are.
FUNCTION scalar times(scalar factor, scalar value) { return is_zero(factor - ONE) ? value : mul(factor, value); }

FUNCTION scalar conjugate_if(i32 conjugated, scalar value) { return conjugated != 0 ? conjugate(value) : value; }

FUNCTION scalar real_if(bool is_real, scalar value) { return is_real ? SCALAR(real_part(value), 0) : value; }
