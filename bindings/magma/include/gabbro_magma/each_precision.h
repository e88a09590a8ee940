/* Includes the file that GABBRO_EACH names once for each precision, with these macros:
 *
 *   GABBRO_T, GABBRO_R         the scalar and its real type
 *   GABBRO_COMPLEX             1 or 0
 *   GABBRO_X(magma_, gemm)     magma_dgemm, magma_zgemm
 *   GABBRO_HE(magma_, evd)     magma_dsyevd, magma_zheevd
 *   GABBRO_UN(magma_, gqr)     magma_dorgqr, magma_zungqr
 *   GABBRO_RX(magma_, nrm2)    magma_dnrm2, magma_dznrm2
 *   GABBRO_XR(magma_, scal)    magma_dscal, magma_zdscal
 */

#define GABBRO_T float
#define GABBRO_R float
#define GABBRO_COMPLEX 0
#define GABBRO_X(head, tail) head##s##tail
#define GABBRO_HE(head, tail) head##ssy##tail
#define GABBRO_UN(head, tail) head##sor##tail
#define GABBRO_RX(head, tail) head##s##tail
#define GABBRO_XR(head, tail) head##s##tail
#include "one_precision.h"

#define GABBRO_T double
#define GABBRO_R double
#define GABBRO_COMPLEX 0
#define GABBRO_X(head, tail) head##d##tail
#define GABBRO_HE(head, tail) head##dsy##tail
#define GABBRO_UN(head, tail) head##dor##tail
#define GABBRO_RX(head, tail) head##d##tail
#define GABBRO_XR(head, tail) head##d##tail
#include "one_precision.h"

#define GABBRO_T magmaFloatComplex
#define GABBRO_R float
#define GABBRO_COMPLEX 1
#define GABBRO_X(head, tail) head##c##tail
#define GABBRO_HE(head, tail) head##che##tail
#define GABBRO_UN(head, tail) head##cun##tail
#define GABBRO_RX(head, tail) head##sc##tail
#define GABBRO_XR(head, tail) head##cs##tail
#include "one_precision.h"

#define GABBRO_T magmaDoubleComplex
#define GABBRO_R double
#define GABBRO_COMPLEX 1
#define GABBRO_X(head, tail) head##z##tail
#define GABBRO_HE(head, tail) head##zhe##tail
#define GABBRO_UN(head, tail) head##zun##tail
#define GABBRO_RX(head, tail) head##dz##tail
#define GABBRO_XR(head, tail) head##zd##tail
#include "one_precision.h"

#undef GABBRO_EACH
