// All routines for batches of small problems.
#pragma once

#include <gabbro/batch.hpp>
#include <gabbro/batch_view.hpp>
#include <gabbro/batched_band.hpp>
#include <gabbro/batched_blas.hpp>
#include <gabbro/batched_cholesky.hpp>
#include <gabbro/batched_eigen.hpp>
#include <gabbro/batched_failures.hpp>
#include <gabbro/batched_lu.hpp>
#include <gabbro/batched_qr.hpp>
#include <gabbro/batched_sparse.hpp>
