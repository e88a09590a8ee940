/* MAGMA's names for the common routines of Fortran's BLAS and LAPACK: lapackf77_dgesv is dgesv_. As with MAGMA, the
 * program links a library that has them; gabbro::magma neither defines nor calls any. */
#ifndef GABBRO_MAGMA_LAPACK_H
#define GABBRO_MAGMA_LAPACK_H

#include "magma_types.h"

#ifndef FORTRAN_NAME
#if defined(UPCASE)
#define FORTRAN_NAME(lower, upper) upper
#elif defined(NOCHANGE)
#define FORTRAN_NAME(lower, upper) lower
#else
#define FORTRAN_NAME(lower, upper) lower##_
#endif
#endif

#include "gabbro_magma/fortran_names.h"

GABBRO_MAGMA_BEGIN
#define GABBRO_EACH "fortran.h"
#include "gabbro_magma/each_precision.h"
GABBRO_MAGMA_END

#endif
