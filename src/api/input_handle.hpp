// The object behind gabbro_input.
#pragma once

#include "api/boundary.hpp"
#include "io/host_matrix.hpp"

struct gabbro_input : gabbro::impl::Counted {
  gabbro::impl::HostMatrix matrix;
  int threads = 1;
};
