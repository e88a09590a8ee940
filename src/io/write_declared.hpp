// Matrix Market with a symmetry, or with integers or no values.
#pragma once

#include <string>

#include "io/host_matrix.hpp"

namespace gabbro::impl {

// False, with nothing written, if the matrix declares none of these or the path asks for another format.
bool write_as_declared(const std::string& path, const HostMatrix& a, int threads);

}  // namespace gabbro::impl
