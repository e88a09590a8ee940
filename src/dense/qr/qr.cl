// The kernels of the dense QR factorizations.
#include "dense/qr/leaf_shape.h"

#include "core/reduce.cl"
#include "dense/qr/lengths.cl"
#include "dense/qr/reflector.cl"
#include "dense/qr/strided.cl"

#include "dense/qr/block.cl"
#include "dense/qr/leaf.cl"
#include "dense/qr/pivoting.cl"
