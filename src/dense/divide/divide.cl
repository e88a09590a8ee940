// Divide and conquer for a real tridiagonal matrix, as one family.
#include "dense/divide/level.cl"
// The rest stands on that.
#include "dense/divide/deflate.cl"
#include "dense/divide/secular.cl"
#include "dense/divide/vectors.cl"
