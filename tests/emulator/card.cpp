#include "emulator/card.hpp"

#include <array>

#include "emulator/hooks.hpp"

namespace gabbro::emulator {
namespace {

// Plain data, so that it is still there while a thread's or the program's destructors run.
struct ThreadState {
  std::array<CUcontext, 16> contexts;
  std::size_t depth;
  bool in_driver;
};
thread_local ThreadState this_thread{};

}  // namespace

void demand(bool condition, CUresult otherwise) {
  if (!condition) throw CUresult{otherwise};
}

Card& card() {
  static Card& the_card = *new Card;
  return the_card;
}

void push_context(CUcontext context) {
  demand(context != nullptr && this_thread.depth < this_thread.contexts.size(), CUDA_ERROR_INVALID_VALUE);
  this_thread.contexts[this_thread.depth++] = context;
}

CUcontext pop_context() {
  demand(this_thread.depth > 0, CUDA_ERROR_INVALID_CONTEXT);
  return this_thread.contexts[--this_thread.depth];
}

CUcontext current_context() { return this_thread.depth == 0 ? nullptr : this_thread.contexts[this_thread.depth - 1]; }

void lose_device(CUresult fault, std::string cause) {
  if (card().fault != CUDA_SUCCESS) return;
  card().fault = fault;
  card().fault_cause = std::move(cause);
}

bool is_device_memory(CUdeviceptr first, std::size_t bytes) {
  const auto after = card().allocations.upper_bound(first);
  if (after == card().allocations.begin()) return false;
  const auto& [base, block] = *std::prev(after);
  return bytes <= block.bytes() && first - base <= block.bytes() - bytes;
}

Call::Call(std::string_view symbol, Needs needs) {
  // A host function or a user object's destructor must not call the driver.
  demand(!this_thread.in_driver, CUDA_ERROR_NOT_PERMITTED);
  Card& state = card();
  lock_ = std::unique_lock(state.mutex);

  auto count = state.calls.find(symbol);
  if (count == state.calls.end()) count = state.calls.emplace(symbol, 0).first;
  ++count->second;
  const auto failure = state.failures.find(symbol);
  if (failure != state.failures.end()) demand(failure->second.call != count->second, failure->second.result);

  if (needs != Needs::nothing) demand(state.initialised, CUDA_ERROR_NOT_INITIALIZED);
  if (needs == Needs::context) {
    demand(current_context() != nullptr, CUDA_ERROR_INVALID_CONTEXT);
    demand(state.fault == CUDA_SUCCESS, state.fault);
  }
  this_thread.in_driver = true;
}

Call::~Call() { this_thread.in_driver = false; }

}  // namespace gabbro::emulator

using gabbro::emulator::card;

void gabbro_emulator_fail(const char* symbol, int nth, CUresult result) {
  const std::scoped_lock lock(card().mutex);
  card().failures[symbol] = {card().calls[symbol] + nth, result};
}

std::int64_t gabbro_emulator_calls(const char* symbol) {
  const std::scoped_lock lock(card().mutex);
  return card().calls[symbol];
}

std::int64_t gabbro_emulator_resources() {
  const std::scoped_lock lock(card().mutex);
  return std::ssize(card().allocations) + std::ssize(card().pinned) + card().handles;
}

void gabbro_emulator_recover() {
  const std::scoped_lock lock(card().mutex);
  card().fault = CUDA_SUCCESS;
  card().failures.clear();
}
