#include "collective.hpp"

#include <algorithm>
#include <gabbro/mpi.hpp>
#include <new>
#include <string_view>

#include "text.hpp"

namespace gabbro::cli {

Error reworded(const Error& error) {
  constexpr std::string_view everywhere = "every rank: ";
  const std::string words = without_operation(error.what());
  if (words.starts_with(everywhere)) return {error.status(), words.substr(everywhere.size())};
  if (!words.starts_with("rank ")) return error;
  const std::size_t cause = words.find(": ") + 2;
  return {error.status(), words.substr(0, cause) + without_operation(words.substr(cause))};
}

void together(const Ranks& ranks, const std::function<void()>& step) {
  try {
    ranks.together([&] {
      try {
        step();
      } catch (const std::bad_alloc&) {
        throw Error(Status::out_of_memory, "the host is out of memory");
      }
    });
  } catch (const Error& error) {
    throw reworded(error);
  }
}

bool on_any_rank(const Ranks& ranks, bool condition) { return sum_over(ranks, condition ? 1 : 0) > 0; }

Index sum_over(const Ranks& ranks, Index count) {
  Index before = 0;
  Index sum = 0;
  detail::check(gabbro_distributed_place(ranks.handle(), count, &before, &sum));
  return sum;
}

void gather(const Ranks& ranks, const double* own, Index count, double* all) {
  // MPI's own calls cannot hear of a failure. None has occurred if this returns, and none can in what follows.
  on_any_rank(ranks, false);
  // A short piece is a rank's last.
  constexpr int piece = 1 << 16;
  int length = piece;
  if (ranks.rank() > 0) {
    for (Index sent = 0; length == piece; sent += length) {
      length = static_cast<int>(std::min<Index>(piece, count - sent));
      MPI_Send(own + sent, length, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    }
    return;
  }
  all = std::copy_n(own, count, all);
  for (int from = 1; from < ranks.count(); ++from) {
    for (length = piece; length == piece; all += length) {
      MPI_Status status;
      MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
      MPI_Get_count(&status, MPI_DOUBLE, &length);
      MPI_Recv(all, length, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  }
}

}  // namespace gabbro::cli
