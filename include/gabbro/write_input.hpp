// From one file to another. write_input.h says what is kept.
#pragma once

#include <gabbro/write_input.h>

#include <gabbro/io.hpp>

namespace gabbro {

inline void write(const std::string& path, const Input& input, const WriteOptions& options = {}) {
  const auto c_options = detail::to_c(options);
  detail::check(gabbro_write_input(path.c_str(), input.handle(), &c_options));
}

}  // namespace gabbro
