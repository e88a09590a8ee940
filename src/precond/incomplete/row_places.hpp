// Finds the columns of one row without a search, unless the row is too long or two of them hash alike.
#pragma once

#include <limits>
#include <vector>

#include "runtime/kernel/number.hpp"

namespace gabbro::impl {

class RowPlaces {
 public:
  explicit RowPlaces(const i32* columns) : columns_(columns) {}

  [[nodiscard]] bool hold(i32 begin, i32 end) {
    if (end - begin > std::numeric_limits<u8>::max()) return false;
    if (places_.empty()) places_.resize(std::size_t{1} << slot_bits);
    begin_ = begin;
    end_ = end;
    for (i32 k = begin; k < end; ++k) places_[slot_of(columns_[k])] = static_cast<u8>(k - begin);
    for (i32 k = begin; k < end; ++k) {
      if (find(columns_[k]) != k) return false;
    }
    return true;
  }

  // -1 if the row lacks it. A slot may be left over from another row.
  [[nodiscard]] i32 find(i32 column) const {
    const i64 k = i64{begin_} + places_[slot_of(column)];
    return k < end_ && columns_[k] == column ? static_cast<i32>(k) : -1;
  }

 private:
  static constexpr u32 slot_bits = 14;
  static u32 slot_of(i32 column) { return static_cast<u32>(column) * 2654435761U >> (32 - slot_bits); }

  const i32* columns_;
  std::vector<u8> places_;
  i32 begin_ = 0;
  i32 end_ = 0;
};

}  // namespace gabbro::impl
