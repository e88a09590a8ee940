// The factorizations on the host work in double precision, whatever the matrix holds.
#pragma once

#include <type_traits>
#include <vector>

#include "core/scalar.hpp"

namespace gabbro::impl {

template <class T>
using InDouble = std::conditional_t<has_imaginary<T>, Complex<double>, double>;

template <class To, class From>
std::vector<To> converted(std::vector<From> from) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else {
    std::vector<To> to(from.size());
    for (std::size_t k = 0; k < to.size(); ++k) {
      to[k] = make<To>(static_cast<RealOf<To>>(real_part(from[k])), static_cast<RealOf<To>>(imag_part(from[k])));
    }
    return to;
  }
}

}  // namespace gabbro::impl
