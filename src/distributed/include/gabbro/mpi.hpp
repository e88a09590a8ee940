// Gabbro's ranks from an MPI communicator. mpi.h describes the call and its options.
#pragma once

#include <gabbro/mpi.h>

#include <gabbro/distributed.hpp>
#include <utility>

namespace gabbro::mpi {

enum class Buffers : gabbro_mpi_buffers {
  automatic = GABBRO_MPI_BUFFERS_AUTO,
  staged = GABBRO_MPI_BUFFERS_STAGED,
  direct = GABBRO_MPI_BUFFERS_DIRECT,
};

struct Options {
  Buffers buffers = Buffers::automatic;
};

// Collective.
[[nodiscard]] inline Ranks make_ranks(MPI_Comm communicator, const Options& options = {}) {
  auto c_options = detail::sized<gabbro_mpi_options>();
  c_options.buffers = static_cast<gabbro_mpi_buffers>(options.buffers);
  Ranks::Handle handle;
  detail::check(gabbro_mpi_ranks_create(communicator, &c_options, handle.out()));
  return Ranks(std::move(handle));
}

}  // namespace gabbro::mpi
