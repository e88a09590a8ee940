// Eight threads that meet the library cold, each with a queue of its own. ThreadSanitizer judges what the answers
// do not show.
#include <gabbro/io.h>

#include <array>
#include <atomic>
#include <barrier>
#include <cinttypes>
#include <cstdio>
#include <optional>
#include <thread>

#include "faults/tests.hpp"

namespace gabbro::faults {
namespace {

constexpr int thread_count = 8;
constexpr std::array shared_kinds{GABBRO_PRECOND_ILU0, GABBRO_PRECOND_AMG, GABBRO_PRECOND_CHEBYSHEV};

// All that a thread makes for its neighbour to release.
struct Parcel {
  std::optional<Array> array;
  std::optional<Sparse> sparse;
  SolverHandle solver;
  GABBRO_HANDLE_OF(event) event;
};

struct Common {
  std::barrier<> meeting{thread_count};
  std::atomic<bool> failed = false;
  std::atomic<Index> solves = 0;
  std::optional<Sparse> sparse;
  std::array<PreconditionerHandle, shared_kinds.size()> preconditioners;
  GABBRO_HANDLE_OF(input) input;
  std::array<Parcel, thread_count> parcels;
};

class Thread {
 public:
  Thread(Common& common, int number) : common_(common), number_(number) {}

  void run() {
    together([&] { start(); });
    together([&] { play_scenarios(); });
    alone(0, [&] { make_shared_objects(); });
    together([&] { use_shared_objects(0); });
    alone(1, [&] { update(); });
    together([&] { use_shared_objects(1); });
    together([&] { pack(); });
    together([&] { release_the_neighbours(); });
    alone(2, [&] { release_shared_objects(); });
    common_.solves += run_.solves;
  }

 private:
  // No thread goes on after a step in which one has failed.
  template <class Step>
  void together(const Step& step) {
    const bool failed = common_.failed;
    common_.meeting.arrive_and_wait();
    try {
      if (!failed) step();
    } catch (const Error& error) {
      // Without a device, the main thread will say that the test is skipped.
      if (error.status() != Status::no_device) std::printf("Thread %d: %s\n", number_, error.what());
      common_.failed = true;
    } catch (const std::exception& error) {
      std::printf("Thread %d: %s\n", number_, error.what());
      common_.failed = true;
    }
    common_.meeting.arrive_and_wait();
  }

  template <class Step>
  void alone(int number, const Step& step) {
    together([&] {
      if (number == number_) step();
    });
  }

  // Some come to the devices through their list, and some by name.
  void start() {
    Index devices = 0;
    if (number_ % 4 == 0) run_(gabbro_device_count, &devices);
    run_.open();
    // These are large enough for the threads of a queue on the CPU.
    if (run_.device().backend == GABBRO_BACKEND_CPU) run_.orders = {.sparse = 10000, .dense = 96};
  }

  // Each pair of threads starts at another scenario, and both load its kernels at once.
  void play_scenarios() {
    const std::vector<Scenario> all = scenarios();
    for (std::size_t k = 0; k < all.size(); ++k) {
      const Scenario& scenario = all[(k + number_ / 2 * all.size() / 4) % all.size()];
      scenario.play(run_);
      run_(gabbro_pool_limit, run_.queue(), 0);
      expect_own_message();
    }
  }

  void expect_own_message() {
    const Index wrong = -1000 - number_;
    expect(gabbro_pool_limit(run_.queue(), wrong) == GABBRO_INVALID_ARGUMENT, "a negative limit is taken");
    expect(std::string_view(gabbro_last_error()).find(std::to_string(wrong)) != std::string_view::npos,
           "the message is another thread's");
  }

  [[nodiscard]] Entries shared_entries(int step) const {
    return grid(run_.orders.sparse, Symmetry::symmetric, step, weak_diagonal);
  }

  void make_shared_objects() {
    const Sparse& sparse = common_.sparse.emplace(run_, shared_entries(0));
    for (std::size_t k = 0; k < shared_kinds.size(); ++k) {
      common_.preconditioners.at(k) = make_preconditioner(run_, sparse, shared_kinds.at(k), run_.orders.sparse);
    }
    run_(gabbro_input_read, "poisson7:3", nullptr, common_.input.out());
  }

  // The first thread to come makes each plan, and has each preconditioner follow the update.
  void use_shared_objects(int step) {
    const Entries a = shared_entries(step);
    const Sparse sparse = *common_.sparse;
    multiply(run_, sparse, a, GABBRO_OP_ADJOINT);
    multiply(run_, sparse, a, GABBRO_OP_NONE);
    for (const PreconditionerHandle& m : common_.preconditioners) {
      auto options = solver_options(GABBRO_METHOD_BICGSTAB);
      options.preconditioner = m.get();
      solve(run_, make_solver(run_, sparse, options), a, {.op = number_ % 2 == 0 ? GABBRO_OP_NONE : GABBRO_OP_ADJOINT});
    }
    GABBRO_HANDLE_OF(sparse) generated;
    auto info = sized<gabbro_sparse_info>();
    run_(gabbro_input_to_sparse, run_.queue(), common_.input.get(), GABBRO_DOUBLE, nullptr, generated.out());
    run_(gabbro_sparse_describe, generated.get(), &info);
    expect(info.nnz == 27 + 6 * 18, "the shared input gives another matrix");
  }

  void update() {
    run_(gabbro_sparse_update, run_.queue(), common_.sparse->matrix.get(), on_host(shared_entries(1).values));
  }

  void pack() {
    Parcel& parcel = common_.parcels.at(number_);
    const Entries a = shared_entries(0);
    parcel.array.emplace(run_, a.values);
    parcel.solver = make_solver(run_, parcel.sparse.emplace(run_, a), solver_options(GABBRO_METHOD_CG));
    solve(run_, parcel.solver, a);
    run_(gabbro_event_record, run_.queue(), parcel.event.out());
  }

  // The neighbour's pool is in use meanwhile.
  void release_the_neighbours() {
    const Scenario& work = sparse_scenarios()[1];
    if (number_ % 2 == 0) work.play(run_);
    common_.parcels.at((number_ + 1) % thread_count) = {};
    if (number_ % 2 != 0) work.play(run_);
  }

  void release_shared_objects() {
    common_.sparse.reset();
    common_.preconditioners = {};
    common_.input = {};
  }

  Common& common_;
  int number_;
  Run run_{"", least_orders};
};

}  // namespace

bool threads_agree() {
  Common common;
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (int number = 0; number < thread_count; ++number) {
    threads.emplace_back([&common, number] { Thread(common, number).run(); });
  }
  for (std::thread& thread : threads) thread.join();

  Run afterwards("", {});
  afterwards.open();
  std::printf("On %s, %d threads have checked %" PRId64 " solves.\n", afterwards.device().id, thread_count,
              common.solves.load());
  return !common.failed;
}

}  // namespace gabbro::faults
