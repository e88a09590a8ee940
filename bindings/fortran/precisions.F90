! The typed routines, in each precision. Their generic names merge in the module gabbro. The modules' own names are
! spelt out, because CMake's Makefiles find them without expanding macros.

#define SCALAR real(c_float)
#define WP c_float
#define TAG GABBRO_FLOAT
module gabbro_arrays_s
#include "typed/arrays.inc"
end module
module gabbro_csr32_s
#define INDICES integer(c_int32_t)
#include "typed/csr.inc"
end module
module gabbro_csr64_s
#define INDICES integer(c_int64_t)
#include "typed/csr.inc"
end module
#undef SCALAR
#undef WP
#undef TAG

#define SCALAR real(c_double)
#define WP c_double
#define TAG GABBRO_DOUBLE
module gabbro_arrays_d
#include "typed/arrays.inc"
end module
module gabbro_csr32_d
#define INDICES integer(c_int32_t)
#include "typed/csr.inc"
end module
module gabbro_csr64_d
#define INDICES integer(c_int64_t)
#include "typed/csr.inc"
end module
#undef SCALAR
#undef WP
#undef TAG

#define SCALAR complex(c_float)
#define WP c_float
#define TAG GABBRO_COMPLEX_FLOAT
module gabbro_arrays_c
#include "typed/arrays.inc"
end module
module gabbro_csr32_c
#define INDICES integer(c_int32_t)
#include "typed/csr.inc"
end module
module gabbro_csr64_c
#define INDICES integer(c_int64_t)
#include "typed/csr.inc"
end module
#undef SCALAR
#undef WP
#undef TAG

#define SCALAR complex(c_double)
#define WP c_double
#define TAG GABBRO_COMPLEX_DOUBLE
module gabbro_arrays_z
#include "typed/arrays.inc"
end module
module gabbro_csr32_z
#define INDICES integer(c_int32_t)
#include "typed/csr.inc"
end module
module gabbro_csr64_z
#define INDICES integer(c_int64_t)
#include "typed/csr.inc"
end module
#undef SCALAR
#undef WP
#undef TAG
