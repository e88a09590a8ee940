#include "emulator/fibre.hpp"

#include <sys/mman.h>

#include <new>

#include "emulator/sanitizer.hpp"

#ifdef GABBRO_ASSEMBLY_SWITCH
// swapcontext makes a system call for the signal mask. This saves only the registers that a callee must keep.
extern "C" void gabbro_switch_stack(void** from, void* to);
asm(R"(
  .pushsection .text
  .p2align 4
  .globl gabbro_switch_stack
  .hidden gabbro_switch_stack
  .type gabbro_switch_stack, @function
gabbro_switch_stack:
  .irp register, rbx, rbp, r12, r13, r14, r15
  pushq %\register
  .endr
  movq %rsp, (%rdi)
  movq %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbp, rbx
  popq %\register
  .endr
  ret
  .size gabbro_switch_stack, . - gabbro_switch_stack
  .popsection
)");
#endif

namespace gabbro::emulator {
namespace {

// A multiple of every page size, and inaccessible, so that an overflow crashes.
constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t usable_bytes = std::size_t{256} << 10;

// The ends of the latest switch.
Fibre* leaving = nullptr;
Fibre* arriving = nullptr;

// Stacks that all began at one offset would compete for a few sets of the cache.
std::size_t next_stagger() {
  static std::size_t stagger = 0;
  stagger = (stagger + std::size_t{7} * 64) % (std::size_t{64} << 10);
  return stagger;
}

}  // namespace

Fibre::Fibre(void (*entry)()) : entry_(entry), stack_bytes_(usable_bytes - next_stagger()) {
  void* mapping = mmap(nullptr, guard_bytes + usable_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mprotect(mapping, guard_bytes, PROT_NONE);
  mapping_ = static_cast<char*>(mapping);
  char* const stack = mapping_ + guard_bytes;
  stack_ = stack;

#ifdef GABBRO_ASSEMBLY_SWITCH
  // From the top: a null return address for start, start itself for the switch to return to, and six registers.
  auto** const top = reinterpret_cast<void**>(stack + stack_bytes_);
  top[-2] = reinterpret_cast<void*>(&start);
  context_ = static_cast<void*>(top - 8);
#else
  getcontext(&context_);
  context_.uc_stack.ss_sp = stack;
  context_.uc_stack.ss_size = stack_bytes_;
  makecontext(&context_, &start, 0);
#endif
}

Fibre::~Fibre() {
  if (mapping_ == nullptr) return;
#ifdef GABBRO_ADDRESS_SANITIZER
  __asan_unpoison_memory_region(stack_, stack_bytes_);
#endif
  munmap(mapping_, guard_bytes + usable_bytes);
}

void Fibre::start() {
#ifdef GABBRO_ADDRESS_SANITIZER
  __sanitizer_finish_switch_fiber(nullptr, &leaving->stack_, &leaving->stack_bytes_);
#endif
  arriving->entry_();
}

void Fibre::switch_to(Fibre& next) {
  leaving = this;
  arriving = &next;
#ifdef GABBRO_ADDRESS_SANITIZER
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, next.stack_, next.stack_bytes_);
#endif
#ifdef GABBRO_ASSEMBLY_SWITCH
  gabbro_switch_stack(&context_, next.context_);
#else
  swapcontext(&context_, &next.context_);
#endif
#ifdef GABBRO_ADDRESS_SANITIZER
  // This is also how the bounds of a host thread's stack become known.
  __sanitizer_finish_switch_fiber(fake_stack, &leaving->stack_, &leaving->stack_bytes_);
#endif
}

}  // namespace gabbro::emulator
