// QR of a narrow panel. Each group has a run of rows, and within it a few lanes share each column.
//
// Step k applies reflector k, and in the same pass takes the products of the next column x with all columns. They give
// the next step |x|, v^H A and a column of T, so a step needs one sum across the groups, and a launch. A lone group
// takes all steps in one. Each group divides its part of x by its own power of two, its unit, so any scale is safe.

// Independent chains, for the CPU's vectors and for a GPU's loads in flight.
enum { chains = GROUP_SIZE == 1 ? 8 : 4 };

// y -= v weight, if `updates`. Returns the sum of conj(x_scale x) y_scale y.
FUNCTION scalar sweep(i64 count, i64 step, bool updates, GLOBAL const scalar* v, scalar weight, real x_scale,
                      GLOBAL const scalar* x, real y_scale, GLOBAL scalar* y) {
  scalar sums[chains];
  UNROLL
  for (i32 c = 0; c < chains; ++c) sums[c] = ZERO;
  i64 i = 0;
  for (; i + chains <= count; i += chains) {
    scalar values[chains];
    UNROLL
    for (i32 c = 0; c < chains; ++c) {
      values[c] = updates ? mul_add(v[(i + c) * step], -weight, y[(i + c) * step]) : y[(i + c) * step];
      sums[c] = mul_add(conjugate(x_scale * x[(i + c) * step]), y_scale * values[c], sums[c]);
    }
    if (!updates) continue;
    UNROLL
    for (i32 c = 0; c < chains; ++c) y[(i + c) * step] = values[c];
  }
  scalar sum = ZERO;
  for (; i < count; ++i) {
    if (updates) y[i * step] = mul_add(v[i * step], -weight, y[i * step]);
    sum = mul_add(conjugate(x_scale * x[i * step]), y_scale * y[i * step], sum);
  }
  UNROLL
  for (i32 c = 0; c < chains; ++c) sum += sums[c];
  return sum;
}

FUNCTION scalar total_of_lanes(LOCAL const scalar* parts, i32 lanes, i32 j) {
  scalar sum = parts[j];
  for (i32 lane = 1; lane < lanes; ++lane) sum += parts[lane * QR_LEAF_WIDTH + j];
  return sum;
}

// Row i of T's column k, which is -tau T V^H v above the diagonal. `overlaps` is v^H V.
FUNCTION void extend_t(GLOBAL scalar* row, i64 across, i32 i, i32 k, scalar tau, LOCAL const scalar* overlaps) {
  scalar sum = i == k ? -ONE : ZERO;
  for (i32 j = i; j < k; ++j) sum = mul_add(row[j * across], conjugate(overlaps[j]), sum);
  row[k * across] = i > k ? ZERO : mul(-tau, sum);
}

// Step -1 only takes the first column's products. `share` is at least QR_LEAF_WIDTH, so R lies in group 0.
KERNEL(factor_leaf, VALUE(i64, rows) VALUE(i32, cols) VALUE(i64, share) VALUE(i32, by_rows) VALUE(i32, first_step)
                    VALUE(i32, last_step) STRIDED_OUT(a) OUT(scalar, taus) VALUE(i64, v_rows) STRIDED_OUT(v)
                    STRIDED_OUT(t) OUT(scalar, records)) {
  const i32 width = GROUP_SIZE < QR_LEAF_WIDTH ? GROUP_SIZE : QR_LEAF_WIDTH;
  const i32 lanes = GROUP_SIZE / width;
  const i32 lane = by_rows != 0 ? THREAD_ID / width : THREAD_ID % lanes;
  const i32 first_col = by_rows != 0 ? THREAD_ID % width : THREAD_ID / lanes;
  const i64 top = GROUP_ID * share;
  const i64 bottom = smaller(top + share, rows);
  LOCAL scalar* const overlaps = SHARED(scalar);
  LOCAL scalar* const parts = overlaps + QR_LEAF_WIDTH;

  i32 k = first_step;
  do {
    GLOBAL const scalar* const row = records + (k & 1) * QR_RECORD_LENGTH(GROUP_COUNT);
    GLOBAL const scalar* const units = row + QR_LEAF_WIDTH;
    GLOBAL const scalar* const products = units + GROUP_COUNT;
    GLOBAL scalar* const next_row = records + (~k & 1) * QR_RECORD_LENGTH(GROUP_COUNT);
    GLOBAL scalar* const next_units = next_row + QR_LEAF_WIDTH;
    GLOBAL scalar* const next_products = next_units + GROUP_COUNT;
    const i32 known = k < 0 ? 0 : (i32)GROUP_COUNT;
    const i32 col = larger(k, 0);
    const i32 next = smaller(k + 1, cols - 1);

    // The reflector and v^H A, in every group.
    const real size_of_x = real_part(total_of_partials(group, units, known));
    const scalar alpha = k < 0 ? ZERO : row[col];
    const i32 exponent = exponent_of(size_of_x + abs_sum(alpha));
    const real scale = power_of_two(-exponent);
    for (i32 j = first_col; j < cols; j += width) {
      scalar sum = ZERO;
      for (i64 g = lane; g < known; g += lanes) {
        const real ratio = scale * real_part(units[g]);
        sum += (j == k ? ratio * ratio : ratio) * products[g * QR_LEAF_WIDTH + j];
      }
      parts[lane * QR_LEAF_WIDTH + j] = sum;
    }
    BARRIER();
    real beta = 0;
    scalar inverse = ZERO;
    const scalar tau =
        reflector_of(scale * alpha, real_part(total_of_lanes(parts, lanes, col)), size_of_x == 0, &beta, &inverse);
    for (i32 j = THREAD_ID; j < cols; j += GROUP_SIZE) {
      overlaps[j] = k < 0 ? ZERO : row[j] + conj_mul(inverse, total_of_lanes(parts, lanes, j));
    }
    BARRIER();

    // v, and the next column with its unit.
    const scalar next_weight = conj_mul(tau, overlaps[next]);
    real size = 0;
    for (i64 i = larger(top, (i64)k + 1) + THREAD_ID; i < bottom; i += GROUP_SIZE) {
      scalar x = ELEMENT(a, i, next);
      if (k >= 0) {
        const scalar element = mul(scale * ELEMENT(a, i, k), inverse);
        x = mul_add(element, -next_weight, x);
        ELEMENT(a, i, next) = x;
        ELEMENT(a, i, k) = element;  // In the last step `next` is k.
        if (i < v_rows) ELEMENT(v, i, k) = element;
      }
      if (i > next) size += abs_sum(x);
    }
    BARRIER();
    size = group_total(group, size);
    const i32 next_exponent = exponent_of(size);
    const real x_scale = power_of_two(-next_exponent);

    // The other columns, and their products with the next.
    const i64 start = larger(top, (i64)next + 1) + lane;
    const i64 count = next > k && start < bottom ? (bottom - start + lanes - 1) / lanes : 0;
    const i64 first = count > 0 ? start : 0;
    for (i32 j = first_col; j < cols; j += width) {
      const scalar weight = conj_mul(tau, overlaps[j]);
      const bool updates = k >= 0 && j > next;
      const real y_scale = j == next ? x_scale : 1;
      GLOBAL const scalar* const reflector = &ELEMENT(a, first, col);
      GLOBAL const scalar* const x = &ELEMENT(a, first, next);
      GLOBAL scalar* const y = &ELEMENT(a, first, j);
      scalar product = ZERO;
      if (GROUP_SIZE > 1 || a_down != 1) {
        product = sweep(count, lanes * a_down, updates, reflector, weight, x_scale, x, y_scale, y);
      } else if (updates) {
        product = sweep(count, 1, true, reflector, weight, x_scale, x, 1, y);
      } else {
        product = sweep(count, 1, false, reflector, weight, x_scale, x, y_scale, y);
      }
      parts[lane * QR_LEAF_WIDTH + j] = product;
    }
    BARRIER();

    for (i32 j = THREAD_ID; j < cols; j += GROUP_SIZE) {
      next_products[GROUP_ID * QR_LEAF_WIDTH + j] = total_of_lanes(parts, lanes, j);
      if (j == 0) next_units[GROUP_ID] = SCALAR(size == 0 ? 0 : power_of_two(next_exponent), 0);
      if (k >= 0 && GROUP_ID == GROUP_COUNT - 1) extend_t(&ELEMENT(t, j, 0), t_across, j, k, tau, overlaps);
      if (GROUP_ID > 0) continue;
      const scalar weight = conj_mul(tau, overlaps[j]);
      if (k >= 0 && j > next) ELEMENT(a, next, j) = mul_add(ELEMENT(a, next, k), -weight, ELEMENT(a, next, j));
      if (k >= 0 && j > k) ELEMENT(a, k, j) -= weight;
      if (j <= k) ELEMENT(v, j, k) = j == k ? ONE : ZERO;
      if (j == k) taus[k] = tau;
      if (j == k && !is_zero(tau)) ELEMENT(a, k, k) = SCALAR(beta * power_of_two(exponent), 0);
      next_row[j] = ELEMENT(a, next, j);
    }
    BARRIER();
  } while (++k <= last_step);
}
