// Sliced ELLPACK (sliced_layout.h): a second copy of a matrix, for rows of about equal length.
#pragma once

#include <array>
#include <optional>

#include "sparse/csr.hpp"
#include "sparse/product.hpp"
#include "sparse/sliced_layout.h"

namespace gabbro::impl {

// What each encoding would take for one pattern.
struct SliceSurvey {
  Array<i32> slot_starts;           // For BY_COLUMNS and BY_DELTAS.
  Array<i32> diagonal_slot_starts;  // For BY_DIAGONALS.
  Array<i32> draft;                 // The first draft_room slots of BY_DIAGONALS for each slice.
  i32 draft_room = 0;
  std::array<std::optional<Index>, 3> slots;  // By encoding; empty if the pattern does not fit it.
};

// A pattern with a row longer than widest_allowed fits no encoding.
template <class T>
SliceSurvey survey_slices(Queue& queue, const Csr<T, i32>& a, Index widest_allowed);

inline Index pattern_words_per_slot(int encoding) {
  return encoding == BY_DIAGONALS ? 2 : SLICE_ROWS / (encoding == BY_DELTAS ? 2 : 1);
}

template <class T>
Index sliced_bytes(int encoding, Index slots) {
  return slots * (SLICE_ROWS * Index{sizeof(T)} + pattern_words_per_slot(encoding) * Index{sizeof(i32)});
}

template <class T>
class Sliced {
 public:
  Sliced(Queue& queue, const Csr<T, i32>& a, SliceSurvey survey, int encoding);

  [[nodiscard]] int encoding() const { return encoding_; }
  [[nodiscard]] Index bytes() const { return slot_starts_.bytes() + pattern_.bytes() + values_.bytes(); }
  [[nodiscard]] Pointer<const i32> slot_starts() const { return slot_starts_.data(); }
  [[nodiscard]] Pointer<const i32> pattern() const { return pattern_.data(); }
  [[nodiscard]] Pointer<const T> values() const { return values_.data(); }

  // Takes the values of the matrix that it was made from again.
  void refresh(Queue& queue, const Csr<T, i32>& a) const;

  // Returns how many partials each of the product's dots has.
  Index multiply(Queue& queue, const Product<T>& product) const;

 private:
  [[nodiscard]] Index slices() const { return slot_starts_.size() - 1; }
  [[nodiscard]] Index width() const { return slots_ / slices() + 1; }

  Index rows_;
  int encoding_;
  Index slots_;
  Array<i32> slot_starts_;
  Array<i32> pattern_;
  Array<T> values_;
};

}  // namespace gabbro::impl
