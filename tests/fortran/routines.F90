! Every routine of the module gabbro, in each precision.

module routines_s
#define SCALAR real(wp)
#define ONE 1.0
#define CONJUGATE x
#include "routines.inc"
end module

module routines_d
#define SCALAR real(wp)
#define ONE 1d0
#define CONJUGATE x
#include "routines.inc"
end module

module routines_c
#define SCALAR complex(wp)
#define ONE 1.0
#define CONJUGATE conjg(x)
#include "routines.inc"
end module

module routines_z
#define SCALAR complex(wp)
#define ONE 1d0
#define CONJUGATE conjg(x)
#include "routines.inc"
end module
