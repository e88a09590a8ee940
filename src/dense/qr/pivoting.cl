// The steps of QR with column pivoting, around one product with the trailing columns. Within a block that starts at
// column `first`, rows k and below of those columns are stale: they stand for A - V F. Each step updates only the pivot
// column and the pivot row, which is enough to downdate the columns' norms.
//
// `trusted` has the norms as they were last computed. A negative one asks for that to be done again.

// Whether a norm beats the best so far. A NaN beats any number, and of equals the first wins.
FUNCTION bool beats(real norm, i32 j, real best, i32 best_j) {
  if (isnan(norm) != isnan(best)) return isnan(norm);
  return norm > best || (!(norm < best) && j < best_j);
}

FUNCTION i32 longest_column(Group group, GLOBAL const real* norms, i32 k, i32 cols) {
  LOCAL real* const bests = SHARED(real);
  LOCAL i32* const places = (LOCAL i32*)(bests + GROUP_SIZE);
  real best = norms[k];
  i32 place = k;
  for (i64 j = (i64)k + THREAD_ID; j < cols; j += GROUP_SIZE) {
    if (!beats(norms[j], (i32)j, best, place)) continue;
    best = norms[j];
    place = (i32)j;
  }
  bests[THREAD_ID] = best;
  places[THREAD_ID] = place;
  i32 reach = GROUP_SIZE / 2;
  do {
    BARRIER();
    const i32 other = THREAD_ID + reach;
    if (THREAD_ID < reach && beats(bests[other], places[other], bests[THREAD_ID], places[THREAD_ID])) {
      bests[THREAD_ID] = bests[other];
      places[THREAD_ID] = places[other];
    }
    reach /= 2;
  } while (reach > 0);
  BARRIER();
  return places[0];
}

KERNEL(start_pivoting, VALUE(i32, cols) OUT(i32, columns) OUT(real, trusted)) {
  FOR_EACH(j, cols) {
    columns[j] = (i32)j + 1;
    trusted[j] = -1;
  }
}

// Brings the longest column to position k, up to date and scaled to a norm near 1, and copies it to x. Every group
// finds the pivot for itself, so its norm and its column of F stay in place until finish_step.
KERNEL(take_pivot, VALUE(i64, rows) VALUE(i32, cols) VALUE(i32, first) VALUE(i32, k) STRIDED_OUT(a) STRIDED_IN(f)
                   IN(real, norms) OUT(real, trusted) OUT(i32, columns) OUT(scalar, x) OUT(i32, choice)) {
  const i32 pivot = longest_column(group, norms, k, cols);
  const i32 exponent = exponent_of(norms[pivot]);
  const real scale = power_of_two(-exponent);
  FOR_EACH(i, rows) {
    scalar value = ELEMENT(a, i, pivot);
    ELEMENT(a, i, pivot) = ELEMENT(a, i, k);
    if (i >= k) {
      for (i32 l = first; l < k; ++l) value = mul_add(ELEMENT(a, i, l), -ELEMENT(f, l - first, pivot), value);
      value = scale * value;
      x[i] = value;
    }
    ELEMENT(a, i, k) = value;
  }
  if (GROUP_ID == 0 && THREAD_ID == 0) {
    const i32 column = columns[pivot];
    columns[pivot] = columns[k];
    columns[k] = column;
    trusted[pivot] = trusted[k];
    choice[0] = pivot;
    choice[1] = exponent;
  }
}

// Given y = x^H A over the rows below k: stores the reflector, F's row and R's, and downdates the norms.
KERNEL(finish_step, VALUE(i64, rows) VALUE(i32, cols) VALUE(i32, first) VALUE(i32, k) STRIDED_OUT(a) STRIDED_OUT(f)
                    OUT(real, norms) OUT(real, trusted) IN(scalar, x) IN(scalar, y) IN(i32, choice) OUT(scalar, taus)) {
  const real squares = real_part(y[k]);
  real beta = 0;
  scalar inverse = ZERO;
  const scalar tau = reflector_of(x[k], squares, squares == 0, &beta, &inverse);
  if (GROUP_ID == 0 && THREAD_ID == 0) {
    taus[k] = tau;
    ELEMENT(a, k, k) = SCALAR(beta * power_of_two(choice[1]), 0);
  }
  FOR_EACH(below, rows - k - 1) ELEMENT(a, k + 1 + below, k) = mul(x[k + 1 + below], inverse);

  FOR_EACH(right, (i64)cols - k - 1) {
    const i64 j = k + 1 + right;
    const i64 origin = j == choice[0] ? k : j;
    scalar top = ELEMENT(a, k, j);
    scalar product = conj_mul(inverse, y[j]);
    for (i32 l = first; l < k; ++l) {
      const scalar pending = ELEMENT(f, l - first, origin);
      if (origin != j) ELEMENT(f, l - first, j) = pending;
      top = mul_add(ELEMENT(a, k, l), -pending, top);
      product = mul_add(conj_mul(inverse, y[l]), -pending, product);
    }
    const scalar weight = conj_mul(tau, top + product);
    ELEMENT(f, k - first, j) = weight;
    ELEMENT(a, k, j) = top - weight;

    // Drmac and Bujanovic's test of whether the downdate has cancelled too much.
    real norm = norms[origin];
    if (norm > 0) {
      const real lost = magnitude(top - weight) / norm;
      norm *= sqrt(fmax((1 - lost) * (1 + lost), (real)0));
      const real left = norm / trusted[j];
      if (!(left * left > sqrt(EPSILON))) trusted[j] = -1;
    }
    norms[j] = norm;
  }
}

FUNCTION i64 next_doubtful(GLOBAL const real* trusted, i64 j, i64 step, i64 cols) {
  while (j < cols && !(trusted[j] < 0)) j += step;
  return j;
}

// A group takes each column whose norm is in doubt: it applies what is pending, so that later rounding errors are
// relative to what is left, and measures rows k and below.
KERNEL(renew_norms, VALUE(i64, rows) VALUE(i32, cols) VALUE(i32, first) VALUE(i32, k) STRIDED_OUT(a) STRIDED_OUT(f)
                    OUT(real, norms) OUT(real, trusted)) {
  i64 j = k + GROUP_ID;
  do {
    j = next_doubtful(trusted, j, GROUP_COUNT, cols);
    const i64 bottom = j < cols ? rows : 0;
    real size = 0;
    for (i64 i = (i64)k + THREAD_ID; i < bottom; i += GROUP_SIZE) {
      scalar value = ELEMENT(a, i, j);
      for (i32 l = first; l < k; ++l) value = mul_add(ELEMENT(a, i, l), -ELEMENT(f, l - first, j), value);
      ELEMENT(a, i, j) = value;
      size += abs_sum(value);
    }
    const i32 exponent = exponent_of(group_total(group, size));
    const real scale = power_of_two(-exponent);
    real squares = 0;
    for (i64 i = (i64)k + THREAD_ID; i < bottom; i += GROUP_SIZE) squares += abs_squared(scale * ELEMENT(a, i, j));
    const real norm = sqrt(group_total(group, squares)) * power_of_two(exponent);
    BARRIER();
    if (THREAD_ID == 0 && j < cols) {
      for (i32 l = first; l < k; ++l) ELEMENT(f, l - first, j) = ZERO;
      norms[j] = norm;
      trusted[j] = norm;
    }
    j += GROUP_COUNT;
  } while (j < cols);
}
