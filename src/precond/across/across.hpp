// Preconditioners for an operator whose rows are dealt to ranks. Each call is collective, and gives all the same info.
#pragma once

#include "core/partition.hpp"
#include "precond/preconditioner.hpp"

namespace gabbro::impl {

// Multigrid spans the ranks. Any other kind works on each rank's own block.
template <class T>
Made<T> make_across_ranks(const Recipe<T>& recipe);

template <class T>
Made<T> make_multigrid_across_ranks(const Recipe<T>& recipe);

// From one of this kind that the caller gave each rank for its own rows. The result is not to be refreshed.
template <class T>
std::shared_ptr<const Preconditioner<T>> on_each_rank(Queue& queue, const SharedPartition& partition,
                                                      std::shared_ptr<const Preconditioner<T>> own,
                                                      gabbro_precond kind);

// The outcome of the first rank that failed, with its row's number in the whole matrix.
void agree_on_outcome(const Partition& partition, gabbro_preconditioner_info& info);

}  // namespace gabbro::impl
