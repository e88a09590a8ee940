! Views of contiguous host arrays, whatever their type and rank.
module gabbro_views
  use gabbro_c
  implicit none
  private
  public :: view_of

  interface view_of
    module procedure s1, s2, s3, d1, d2, d3, c1, c2, c3, z1, z2, z3, narrow1, wide1
  end interface

contains

  pure type(gabbro_matrix_view) function host_view(scalar_type, rows, cols)
    integer(c_int32_t), intent(in) :: scalar_type
    integer(c_int64_t), intent(in) :: rows, cols
    host_view = gabbro_matrix_view(scalar_type, gabbro_address(), rows, cols, 1, max(rows, 1_c_int64_t))
  end function

#define SCALAR real(c_float)
#define TAG GABBRO_FLOAT
#define VECTOR s1
#define MATRIX s2
#define STACK s3
#include "typed/views.inc"

#define SCALAR real(c_double)
#define TAG GABBRO_DOUBLE
#define VECTOR d1
#define MATRIX d2
#define STACK d3
#include "typed/views.inc"

#define SCALAR complex(c_float)
#define TAG GABBRO_COMPLEX_FLOAT
#define VECTOR c1
#define MATRIX c2
#define STACK c3
#include "typed/views.inc"

#define SCALAR complex(c_double)
#define TAG GABBRO_COMPLEX_DOUBLE
#define VECTOR z1
#define MATRIX z2
#define STACK z3
#include "typed/views.inc"

#define SCALAR integer(c_int32_t)
#define TAG GABBRO_INT32
#define VECTOR narrow1
#include "typed/views.inc"

#define SCALAR integer(c_int64_t)
#define TAG GABBRO_INT64
#define VECTOR wide1
#include "typed/views.inc"
end module
