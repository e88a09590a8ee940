// The object behind gabbro_ranks.
#pragma once

#include "api/boundary.hpp"
#include "core/ranks.hpp"

struct gabbro_ranks : gabbro::impl::Counted, gabbro::impl::Ranks {
  using Ranks::Ranks;
};
