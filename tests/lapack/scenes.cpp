// A program that knows only LAPACK. Its arguments are scenes, which it plays in turn, and orders for those that follow.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "problems.hpp"

namespace {

int order = 12;
std::string complaint;

template <class Function>
Function* from_library(const char* variable, const char* symbol) {
  void* const library = dlopen(std::getenv(variable), RTLD_NOW | RTLD_LOCAL);
  expect(library != nullptr && dlsym(library, symbol) != nullptr, "the library opens");
  return reinterpret_cast<Function*>(dlsym(library, symbol));
}

void tour() {
  multiply(order);
  solve(order);
  invert_indefinite(order);
  pivot_columns(order);
  find_eigenvalues(order);
}

void in_threads() {
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int k = 0; k < 8; ++k) {
    threads.emplace_back([k] {
      for (int round = 0; round < 5; ++round) solve(order + k);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void in_a_child() {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    solve(order);
    std::exit(0);
  }
  int status = -1;
  expect(waitpid(child, &status, 0) == child && status == 0, "the child succeeds");
}

// Fails each call of each function of the driver in turn.
void with_faults() {
  auto* const fail = from_library<void(const char*, int, int)>("GABBRO_CUDA_DRIVER", "gabbro_emulator_fail");
  auto* const calls = from_library<std::int64_t(const char*)>("GABBRO_CUDA_DRIVER", "gabbro_emulator_calls");
  auto* const recover = from_library<void()>("GABBRO_CUDA_DRIVER", "gabbro_emulator_recover");
  constexpr int out_of_memory = 2;
  constexpr int unknown_error = 999;
  int faults = 0;
  for (const std::string_view function :
       {"cuMemAlloc_v2", "cuMemcpyHtoDAsync_v2", "cuLaunchKernel", "cuMemcpyDtoHAsync_v2", "cuStreamSynchronize"}) {
    for (int nth = 1;; ++nth, ++faults) {
      const char* const name = function.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal
      const std::int64_t before = calls(name);
      fail(name, nth, function == "cuMemAlloc_v2" ? out_of_memory : unknown_error);
      solve(order);
      recover();
      expect(calls(name) > before, "the function is one that a solve calls");
      if (calls(name) - before < nth) break;
    }
  }
  std::printf("%d\n", faults);
}

// With 64 bits each, the integers suit either mock.
void on_the_mock() {
  const std::int64_t one = 1;
  std::int64_t pivot = 0;
  std::int64_t info = 0;
  double a = 3;
  const auto* const size = reinterpret_cast<const int*>(&one);
  dgetrf_(size, size, &a, size, reinterpret_cast<int*>(&pivot), reinterpret_cast<int*>(&info));
  std::printf("%g\n", a);
}

void straight_on_the_mock() {
  const int one = 1;
  int pivot = 0;
  int info = 0;
  double a = 3;
  from_library<decltype(dgetrf_)>("LOCAL_LIBRARY", "dgetrf_")(&one, &one, &a, &one, &pivot, &info);
  std::printf("%g\n", a);
}

// LAPACK's testers have no error exits for these routines, and no query this large.
void with_bad_arguments() {
  const int zero = 0;
  const int one = 1;
  const int two = 2;
  int info = 0;
  std::vector<double> a(8);
  double* const x = a.data();
  dgeqp3_(&two, &two, x, &one, nullptr, x, x, &one, &info);
  expect(info == -4 && complaint == "DGEQP3 4", "dgeqp3 refuses its leading dimension");
  dgeqp3_(&two, &two, x, &two, nullptr, x, x, &two, &info);
  expect(info == -8 && complaint == "DGEQP3 8", "dgeqp3 refuses its workspace");
  dsygv_(&zero, "V", "L", &two, x, &two, x, &two, x, x, &two, &info);
  expect(info == -1 && complaint == "DSYGV 1", "dsygv refuses its form");
  dsygv_(&one, "V", "L", &two, x, &two, x, &one, x, x, &two, &info);
  expect(info == -8 && complaint == "DSYGV 8", "dsygv refuses B's leading dimension");
  dsygv_(&one, "V", "L", &two, x, &two, x, &two, x, x, &two, &info);
  expect(info == -11 && complaint == "DSYGV 11", "dsygv refuses its workspace");
}

void with_large_queries() {
  const int query = -1;
  for (int n = 5000; n < 5040; ++n) {
    float size = 0;
    int info = -99;
    sgesdd_("A", &n, &n, nullptr, &n, nullptr, nullptr, &n, nullptr, &n, &size, &query, nullptr, &info);
    expect(info == 0 && static_cast<int>(size) >= n * (4 * n + 7), "a size in a float is not rounded down");
  }
}

void play(std::string_view scene) {
  if (scene == "tour") return tour();
  if (scene == "multiply") return multiply(order);
  if (scene == "no-operands") return multiply_without_operands(order);
  if (scene == "solve") return solve(order);
  if (scene == "pivot") return pivot_columns(order);
  if (scene == "singular") return fit_with_singular_matrices(order);
  if (scene == "threads") return in_threads();
  if (scene == "fork") return in_a_child();
  if (scene == "faults") return with_faults();
  if (scene == "mock") return on_the_mock();
  if (scene == "mock-directly") return straight_on_the_mock();
  if (scene == "bad-arguments") return with_bad_arguments();
  if (scene == "large-queries") return with_large_queries();
  if (scene == "nan") {
    std::printf("%d\n", eigenvalues_of_nan(order));
  } else if (scene == "open") {
    from_library<void()>("LOCAL_LIBRARY", "dgemm_");
  } else if (scene == "at-exit") {
    std::atexit([] { solve(order); });
  } else if (scene == "driver") {
    std::puts(dlopen(std::getenv("GABBRO_CUDA_DRIVER"), RTLD_NOW | RTLD_NOLOAD) != nullptr ? "started" : "idle");
  } else {
    order = std::stoi(std::string(scene));
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void xerbla_(const char* name, const int* position, std::size_t length) {
  complaint.assign(name, length);
  complaint = complaint.substr(0, complaint.find_first_of(std::string(" \0", 2))) + " " + std::to_string(*position);
}

int main(int count, char** scenes) {
  for (int k = 1; k < count; ++k) play(scenes[k]);
}
