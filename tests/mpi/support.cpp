#include "mpi/support.hpp"

#include <array>
#include <cstdlib>
#include <iostream>

namespace gabbro::test {

// Both outlive MPI_Finalize, as a program's handles may.
const Ranks& world() {
  static const Ranks ranks = mpi::make_ranks(MPI_COMM_WORLD);
  return ranks;
}

const Queue& shared_queue() {
  static const Queue* const queue = new Queue(world().make_queue());
  return *queue;
}

std::string test_data(const std::string& relative) {
  const char* const folder = std::getenv("GABBRO_TEST_DATA");  // NOLINT(concurrency-mt-unsafe)
  return folder == nullptr ? "" : std::string(folder) + "/" + relative;
}

RowRange uneven_share(Index order, Index block_size) {
  const std::array<Index, 4> weights{5, world().count() == 4 ? 0 : 3, 2, 4};
  std::vector<Index> before{0};
  for (int rank = 0; rank < world().count(); ++rank) before.push_back(before.back() + weights.at(rank % 4));
  const auto start = [&](int rank) { return order / block_size * before[rank] / before.back() * block_size; };
  return {start(world().rank()), start(world().rank() + 1) - start(world().rank())};
}

bool same_on_all(const std::string& bytes) {
  const std::uint64_t hash = std::hash<std::string>()(bytes);
  std::array<std::uint64_t, 2> both{hash, ~hash};
  MPI_Allreduce(MPI_IN_PLACE, both.data(), 2, MPI_UINT64_T, MPI_BOR, MPI_COMM_WORLD);
  return both[0] == ~both[1];
}

bool same_on_all(const Report& report) {
  std::string bytes = report.message;
  for (const Attempt& attempt : report.attempts) bytes += attempt.reason;
  bytes.append(reinterpret_cast<const char*>(report.history.data()), report.history.size() * sizeof(double));
  return same_on_all(bytes);
}

namespace {

int run_tests() {
  try {
    shared_queue();
  } catch (const Error& error) {
    if (world().rank() == 0) std::cout << "Skipped: " << error.what() << '\n';
    return error.status() == Status::no_device ? 77 : 1;
  }
  return RUN_ALL_TESTS();
}

}  // namespace
}  // namespace gabbro::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): mpirun then ends every rank
  MPI_Init(&argc, &argv);
  if (gabbro::test::world().rank() > 0) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  const int status = gabbro::test::run_tests();
  MPI_Finalize();
  return status;
}
