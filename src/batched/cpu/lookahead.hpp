// Fetches the next problems' matrices in small portions during a factorization, so that memory and arithmetic overlap.
#pragma once

#include "batched/cpu/routines.hpp"
#include "core/vector.hpp"

namespace gabbro::impl::cpu::GABBRO_VECTORS {

struct Lookahead {
  std::uintptr_t next;
  std::uintptr_t portion;
};

// It guesses that `count` more matrices follow this one, as they do in most batches.
template <class T>
GABBRO_VECTOR_INLINE Lookahead look_beyond(const Dense<T>& a, i32 count, i64 portions) {
  constexpr i64 most_bytes = i64{1} << 18;
  const i64 stride = larger(a.row_stride, a.col_stride);
  if (stride > 2 * i64{larger(a.rows, a.cols)}) return {};
  const i64 bytes = larger(a.rows * a.row_stride, a.cols * a.col_stride) * i64{sizeof(T)};
  if (bytes > most_bytes) return {};
  const auto lines = static_cast<u32>((bytes * count + line_bytes - 1) / line_bytes);
  const auto times = static_cast<u32>(portions);
  return {reinterpret_cast<std::uintptr_t>(a.first) + bytes, std::uintptr_t{(lines + times - 1) / times}};
}

GABBRO_VECTOR_INLINE void fetch_portion(Lookahead& ahead) {
  for (std::uintptr_t line = 0; line < ahead.portion; ++line, ahead.next += line_bytes) prefetch(ahead.next);
}

}  // namespace gabbro::impl::cpu::GABBRO_VECTORS
