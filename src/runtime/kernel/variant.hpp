// Which scalar and index type a kernel was compiled for.
#pragma once

#include <string>

#include "runtime/kernel/number.hpp"

namespace gabbro::impl {

struct Variant {
  bool is_double = false;
  bool is_complex = false;
  bool wide_index = false;

  // BLAS's letter and the index width: "s32" to "z64".
  [[nodiscard]] std::string name() const {
    return std::string(1, "sdcz"[(is_double ? 1 : 0) + (is_complex ? 2 : 0)]) + (wide_index ? "64" : "32");
  }
};

template <class T, class I = i32>
inline constexpr Variant variant_of{is_double<T>, has_imaginary<T>, sizeof(I) == 8};

}  // namespace gabbro::impl
