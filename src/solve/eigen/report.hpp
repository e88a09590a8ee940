// Hands an answer to the caller.
#pragma once

#include "solve/eigen/choice.hpp"

namespace gabbro::impl::eigen {

// Checked views, on the host or the device. A side that is not wanted is null.
struct Results {
  AnyView values;
  std::array<const AnyView*, 2> sides;
};

// Writes the results, and waits for them. The queue keeps the message.
gabbro_sparse_eigen_report deliver(Queue& queue, const Problem& problem, Answer answer, const Results& results);

}  // namespace gabbro::impl::eigen
