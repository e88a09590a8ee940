// The object behind gabbro_input.
#pragma once

#include "api/boundary.hpp"
#include "io/host_matrix.hpp"

struct gabbro_input : gabbro::impl::Counted {
  gabbro::impl::HostMatrix matrix;
  int threads = 1;
  gabbro::detail::Handle<gabbro_input, gabbro_input_retain, gabbro_input_release> right_hand_sides;
};
