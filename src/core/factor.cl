// The device's side of core/factor.hpp.

FUNCTION scalar coefficient(scalar value, GLOBAL const scalar* on_device) { return on_device ? *on_device : value; }
