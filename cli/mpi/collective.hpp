// What the ranks of MPI_COMM_WORLD do together. Every call is collective.
#pragma once

#include <functional>
#include <gabbro/distributed.hpp>

namespace gabbro::cli {

// As Ranks::together, with the error in the command's words: it names a rank unless all have the same to say.
void together(const Ranks& ranks, const std::function<void()>& step);

// The same words for an error of any collective call.
Error reworded(const Error& error);

bool on_any_rank(const Ranks& ranks, bool condition);

// Of counts below 2^31.
Index sum_over(const Ranks& ranks, Index count);

// Lays each rank's doubles after those of the rank before it, in `all` on rank 0.
void gather(const Ranks& ranks, const double* own, Index count, double* all);

}  // namespace gabbro::cli
