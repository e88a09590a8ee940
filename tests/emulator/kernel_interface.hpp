// What an emulated kernel asks of the emulator, and how the emulator finds and calls a kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gabbro::emulator {

struct Dim {
  unsigned x = 0;
  unsigned y = 0;
  unsigned z = 0;
};

// The running thread. The card runs one launch at a time, and one of its threads at a time.
struct Position {
  Dim thread;
  Dim group;
  Dim group_size;
  Dim group_count;
  char* shared = nullptr;
};
inline Position position;

inline char* shared_memory() { return position.shared; }

// Lets other threads run. A loop that waits for another thread must call it.
void yield();

// Where a barrier stands in the source. One that threads may reach at different places has none.
struct Place {
  const char* file = nullptr;
  int line = 0;

  static Place of_caller(const char* file = __builtin_FILE(), int line = __builtin_LINE()) { return {file, line}; }
};

// Waits for the group's living threads, which must all name one place, and counts those whose vote is true.
int barrier(bool vote, Place place);

enum class Collective : std::uint8_t { sync, shuffle, ballot };

// Waits until the living lanes of `mask` are at the same kind of collective. A shuffle gives the value of lane
// `source`, and a ballot a bit for each lane whose value is not 0.
std::uint64_t collect(Collective kind, unsigned mask, std::uint64_t value, int source);

struct Kernel {
  int max_threads;
  std::vector<std::size_t> parameter_bytes;
  void (*run)(void* const* parameters);
};

bool register_kernel(const char* name, Kernel kernel);

template <auto function, class... Parameters>
Kernel describe_kernel(int max_threads, void (* /*signature*/)(Parameters...)) {
  const auto run = [](void* const* parameters) {
    [&]<std::size_t... i>(std::index_sequence<i...>) {
      function(*static_cast<const Parameters*>(parameters[i])...);
    }(std::index_sequence_for<Parameters...>{});
  };
  return {max_threads, {sizeof(Parameters)...}, run};
}

}  // namespace gabbro::emulator

// Declares and registers a kernel. Its body follows.
// NOLINTBEGIN(misc-use-anonymous-namespace): the body follows the macro, so no namespace can close around it
#define GABBRO_EMULATED_ENTRY(name, threads, parameters)                                                    \
  static void name parameters;                                                                              \
  [[maybe_unused]] static const bool name##_registered =                                                    \
      ::gabbro::emulator::register_kernel(#name, ::gabbro::emulator::describe_kernel<name>(threads, name)); \
  static void name parameters
// NOLINTEND(misc-use-anonymous-namespace)
