// The lower Cholesky factor of a block on the diagonal, by one group in shared memory. Its barriers bound it.

// The group's threads form a grid with this many rows.
enum { lanes = GROUP_SIZE < 32 ? GROUP_SIZE : 32, lane_columns = GROUP_SIZE / lanes };

FUNCTION void transfer_triangle(bool inward, i32 n, GLOBAL scalar* a, i64 down, i64 across, LOCAL scalar* tile) {
  for (i32 j = THREAD_ID / lanes; j < n; j += lane_columns) {
    for (i32 i = j + THREAD_ID % lanes; i < n; i += lanes) {
      if (inward) {
        tile[i + j * (n | 1)] = a[i * down + j * across];
      } else {
        a[i * down + j * across] = tile[i + j * (n | 1)];
      }
    }
  }
}

// `origin` is the block's place on the matrix's diagonal. After a failure, here or before, nothing more is done.
KERNEL(factor_block, VALUE(i32, n) OUT(scalar, a) VALUE(i64, down) VALUE(i64, across) VALUE(i32, origin)
                     OUT(i32, info)) {
  const i32 pitch = n | 1;
  LOCAL scalar* const tile = SHARED(scalar);
  i32 failure = *info;
  transfer_triangle(true, n, a, down, across, tile);
  BARRIER();

  i32 k = 0;
  do {
    const real square = real_part(tile[k + k * pitch]);
    const bool positive = square > 0;
    if (failure == 0 && !positive) failure = origin + k + 1;
    const i32 end = failure == 0 ? n : 0;
    const real root = sqrt(positive ? square : 1);
    const real inverse = 1 / root;
    for (i32 i = k + 1 + THREAD_ID; i < end; i += GROUP_SIZE) tile[i + k * pitch] = inverse * tile[i + k * pitch];
    BARRIER();

    if (THREAD_ID == 0 && failure == 0) tile[k + k * pitch] = SCALAR(root, 0);
    for (i32 j = k + 1 + THREAD_ID / lanes; j < end; j += lane_columns) {
      const scalar weight = -conjugate(tile[j + k * pitch]);
      for (i32 i = j + THREAD_ID % lanes; i < n; i += lanes) {
        tile[i + j * pitch] = mul_add(tile[i + k * pitch], weight, tile[i + j * pitch]);
      }
    }
    BARRIER();
  } while (++k < n);

  transfer_triangle(false, n, a, down, across, tile);
  if (THREAD_ID == 0) *info = failure;
}
