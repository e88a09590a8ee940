// The links between unknowns, and the prolongation.

KERNEL(write_constant_modes, VALUE(i64, n) VALUE(i32, block_size) OUT(scalar, modes)) {
  FOR_EACH(row, n) {
    for (i32 mode = 0; mode < block_size; ++mode) modes[mode * n + row] = row % block_size == mode ? ONE : ZERO;
  }
}

// The factor that each end of a link brings: 1 / sqrt|a_ii|, with the phase of a lone mode. A row that its diagonal
// dominates gets 0, and so no links: the smoother deals with it alone.
KERNEL(scale_ends, VALUE(i64, n) IN(scalar, inverse_diagonal) IN(real, row_bounds) VALUE(real, dominated_below)
                   IN(scalar, mode) OUT(scalar, ends)) {
  FOR_EACH(row, n) {
    const real size = row_bounds[row] < dominated_below ? 0 : sqrt(magnitude(inverse_diagonal[row]));
    ends[row] = size * (mode && !is_zero(mode[row]) ? mode[row] / magnitude(mode[row]) : ONE);
  }
}

// With one mode, an entry links two unknowns only as far as it pulls them towards that mode.
KERNEL(measure_links, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) IN(scalar, values) IN(scalar, inverse_diagonal)
                      IN(scalar, ends) VALUE(i32, one_mode) OUT(float, links)) {
  FOR_EACH(row, n) {
    const scalar inverse = inverse_diagonal[row];
    const scalar own = is_zero(inverse) ? ZERO : conj_mul(ends[row], inverse / magnitude(inverse));
    for (i32 k = offsets[row], end = offsets[row + 1]; k < end; ++k) {
      const scalar scaled = mul(mul(own, values[k]), ends[columns[k]]);
      const real link = one_mode != 0 ? larger(-real_part(scaled), (real)0) : abs_sum(scaled);
      links[k] = columns[k] == row ? 0 : (float)smaller(link, (real)0x40000000);
    }
  }
}

// The lengths of the tentative prolongation's rows, or of those of the matrix that smooths it.
KERNEL(count_entries, VALUE(i64, n) IN(i32, aggregates) VALUE(i32, block_size) VALUE(i32, mode_count) IN(i32, offsets)
                      IN(i32, columns) IN(float, links) OUT(i32, counts)) {
  FOR_EACH(row, n) {
    i32 count = 0;
    if (aggregates) {
      count = aggregates[(i32)row / block_size] < 0 ? 0 : mode_count;
    } else {
      for (i32 k = offsets[row], end = offsets[row + 1]; k < end; ++k) count += links[k] > 0 || columns[k] == row ? 1 : 0;
    }
    counts[row] = count;
  }
}

#define FOR_EACH_ROW_OF_AGGREGATE(row)                                                            \
  for (i32 member = member_offsets[aggregate]; member < member_offsets[aggregate + 1]; ++member) \
    for (i32 row = members[member] * block_size; row < (members[member] + 1) * block_size; ++row)

// A thread per aggregate: Gram-Schmidt, twice, on its rows of the modes. Q goes to the tentative prolongation, and R
// becomes the next grid's modes, which start as zeros. A mode that adds nothing leaves a column of zeros.
KERNEL(fit_modes, VALUE(i64, n) VALUE(i64, aggregates) VALUE(i32, block_size) VALUE(i32, mode_count)
                  IN(i32, member_offsets) IN(i32, members) IN(scalar, modes) IN(i32, offsets) OUT(i32, columns)
                  OUT(scalar, q) OUT(scalar, next_modes)) {
  FOR_EACH(aggregate, aggregates) {
    for (i32 mode = 0; mode < mode_count; ++mode) {
      GLOBAL scalar* const r = next_modes + (mode * aggregates + aggregate) * mode_count;
      real largest = LEAST_NORMAL;
      FOR_EACH_ROW_OF_AGGREGATE(row) largest = larger(largest, abs_sum(modes[mode * n + row]));
      FOR_EACH_ROW_OF_AGGREGATE(row) {
        columns[offsets[row] + mode] = (i32)aggregate * mode_count + mode;
        q[offsets[row] + mode] = modes[mode * n + row] / largest;
      }
      for (i32 step = 0; step < 2 * mode; ++step) {
        const i32 earlier = step < mode ? step : step - mode;
        scalar along = ZERO;
        FOR_EACH_ROW_OF_AGGREGATE(row) along += conj_mul(q[offsets[row] + earlier], q[offsets[row] + mode]);
        FOR_EACH_ROW_OF_AGGREGATE(row) q[offsets[row] + mode] -= mul(along, q[offsets[row] + earlier]);
        r[earlier] += largest * along;
      }
      real squares = 0;
      FOR_EACH_ROW_OF_AGGREGATE(row) squares += abs_squared(q[offsets[row] + mode]);
      const real length = sqrt(squares) > 64 * EPSILON ? sqrt(squares) : 0;
      const real scale = length > 0 ? 1 / length : 0;
      FOR_EACH_ROW_OF_AGGREGATE(row) q[offsets[row] + mode] = scale * q[offsets[row] + mode];
      r[mode] = SCALAR(largest * length, 0);
    }
  }
}

#undef FOR_EACH_ROW_OF_AGGREGATE

// I - damping D^-1 A. With links, only the strong entries stay, and the diagonal takes the others' action on the mode.
KERNEL(write_smoother, VALUE(i64, n) IN(i32, offsets) IN(i32, columns) IN(scalar, values) IN(scalar, inverse_diagonal)
                       VALUE(real, damping) IN(float, links) IN(scalar, mode) IN(i32, kept_offsets)
                       OUT(i32, kept_columns) OUT(scalar, kept)) {
  FOR_EACH(row, n) {
    const scalar factor = -damping * inverse_diagonal[row];
    i32 place = kept_offsets[row];
    i32 diagonal = -1;
    scalar lumped = ZERO;
    for (i32 k = offsets[row], end = offsets[row + 1]; k < end; ++k) {
      if (columns[k] == row) diagonal = place;
      if (!links || links[k] > 0 || columns[k] == row) {
        if (links) kept_columns[place] = columns[k];
        kept[place++] = mul(factor, values[k]);
      } else {
        lumped = mul_add(mul(factor, values[k]), mode[columns[k]], lumped);
      }
    }
    // Where the mode nearly vanishes, lumping would not be small.
    if (!is_zero(lumped)) lumped = abs_sum(lumped) < 4 * abs_sum(mode[row]) ? divide(lumped, mode[row]) : ZERO;
    if (diagonal >= 0) kept[diagonal] += ONE + lumped;
  }
}

KERNEL(conjugate_values, VALUE(i64, n) OUT(scalar, values)) {
  FOR_EACH(k, n) values[k] = conjugate(values[k]);
}
