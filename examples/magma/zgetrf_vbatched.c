/* LU factorizations of many matrices of different shapes, in one call. */
#include "common.h"

enum { count = 12, ld = 50, room = ld * ld };
static magmaDoubleComplex a[count * room];
static magmaDoubleComplex lu[count * room];
static magma_int_t pivots[count * ld];

/* The mean of |P A - L U| for one matrix. */
static double error_of(int m, int n, magmaDoubleComplex* given, const magmaDoubleComplex* factors,
                       const magma_int_t* swaps) {
  double error = 0;
  for (int j = 0; j < n; ++j) {
    for (int k = 0; k < m && k < n; ++k) {
      const magmaDoubleComplex kept = given[k + j * ld];
      given[k + j * ld] = given[swaps[k] - 1 + j * ld];
      given[swaps[k] - 1 + j * ld] = kept;
    }
    for (int i = 0; i < m; ++i) {
      magmaDoubleComplex rest = given[i + j * ld];
      for (int k = 0; k <= i && k <= j; ++k) {
        rest = MAGMA_Z_SUB(rest, MAGMA_Z_MUL(k == i ? MAGMA_Z_ONE : factors[i + k * ld], factors[k + j * ld]));
      }
      error += MAGMA_Z_ABS(rest) / (m * n);
    }
  }
  return error;
}

/* MAGMA wants room for one more. */
static magma_int_t* on_device(const magma_int_t* values, magma_queue_t queue) {
  magma_int_t* copy = NULL;
  must(magma_imalloc(&copy, count + 1));
  magma_isetvector(count, values, 1, copy, 1, queue);
  return copy;
}

int main(void) {
  magma_queue_t queue = start();
  magma_int_t m[count];
  magma_int_t n[count];
  magma_int_t leading[count];
  magma_int_t info[count];
  for (int k = 0; k < count; ++k) {
    m[k] = 1 + 13 * k % ld;
    n[k] = 1 + 29 * k % ld;
    leading[k] = ld;
    info[k] = -1;
  }
  fill(a, count * room);

  magma_int_t* dm = on_device(m, queue);
  magma_int_t* dn = on_device(n, queue);
  magma_int_t* dleading = on_device(leading, queue);
  magma_int_t* dinfo = on_device(info, queue);
  magmaDoubleComplex* da = NULL;
  magma_int_t* dpivots = NULL;
  void* da_array = NULL;
  void* dpivots_array = NULL;
  must(magma_zmalloc(&da, (size_t)count * room));
  must(magma_imalloc(&dpivots, (size_t)count * ld));
  must(magma_malloc(&da_array, count * sizeof(void*)));
  must(magma_malloc(&dpivots_array, count * sizeof(void*)));
  magma_zsetvector(count * room, a, 1, da, 1, queue);
  magma_zset_pointer((magmaDoubleComplex**)da_array, da, ld, 0, 0, room, count, queue);
  magma_iset_pointer((magma_int_t**)dpivots_array, dpivots, 1, 0, 0, ld, count, queue);

  must(magma_zgetrf_vbatched(dm, dn, (magmaDoubleComplex**)da_array, dleading, (magma_int_t**)dpivots_array, dinfo,
                             count, queue));

  magma_zgetvector(count * room, da, 1, lu, 1, queue);
  magma_igetvector(count * ld, dpivots, 1, pivots, 1, queue);
  magma_igetvector(count, dinfo, 1, info, 1, queue);
  void* all[] = {dm, dn, dleading, dinfo, da, dpivots, da_array, dpivots_array};
  for (size_t k = 0; k < sizeof all / sizeof *all; ++k) must(magma_free(all[k]));

  double error = 0;
  for (size_t k = 0; k < count; ++k) {
    must(info[k]);
    error += error_of(m[k], n[k], a + k * room, lu + k * room, pivots + k * ld) / count;
  }
  return finish(queue, "zgetrf_vbatched", error, 1e-14);
}
