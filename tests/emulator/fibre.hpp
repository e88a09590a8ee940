// A stack and a place to resume.
#pragma once

#include <cstddef>

// Define GABBRO_EMULATOR_UCONTEXT to try the portable switch where the fast one exists.
#if defined(__x86_64__) && defined(__ELF__) && !defined(GABBRO_EMULATOR_UCONTEXT)
#define GABBRO_ASSEMBLY_SWITCH
#else
#include <ucontext.h>
#endif

namespace gabbro::emulator {

class Fibre {
 public:
  // Stands for whichever host thread switches away from it.
  Fibre() = default;

  // Runs `entry`, which must never return, when it is first switched to.
  explicit Fibre(void (*entry)());

  Fibre(const Fibre&) = delete;
  Fibre& operator=(const Fibre&) = delete;
  ~Fibre();

  // Call it on the running fibre. It returns when another one switches back.
  void switch_to(Fibre& next);

 private:
  static void start();

  void (*entry_)() = nullptr;
  char* mapping_ = nullptr;
  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
#ifdef GABBRO_ASSEMBLY_SWITCH
  void* context_ = nullptr;
#else
  ucontext_t context_{};
#endif
};

}  // namespace gabbro::emulator
