// All routines for one dense matrix: BLAS 2 and 3, factorizations in place and as objects, and least squares.
#pragma once

#include <gabbro/blas2.hpp>
#include <gabbro/blas3.hpp>
#include <gabbro/dense_band.hpp>
#include <gabbro/dense_cholesky.hpp>
#include <gabbro/dense_ldlt.hpp>
#include <gabbro/dense_lu.hpp>
#include <gabbro/dense_qr.hpp>
#include <gabbro/elementwise.hpp>
#include <gabbro/factorization.hpp>
#include <gabbro/least_squares.hpp>
#include <gabbro/norm.hpp>
