#include "lapack/call.hpp"

#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <new>

#include "lapack/devices.hpp"
#include "lapack/settings.hpp"

// The program's handler, or else the next library's. This library defines none, which would hide theirs.
extern "C" [[gnu::weak, gnu::visibility("default")]] void xerbla_(const char* name, const std::int32_t* position,
                                                                  std::size_t length);

namespace gabbro::lapack {
namespace {

// Whether this thread is within Gabbro or within a forwarded call.
thread_local bool inside = false;

class Inside {
 public:
  explicit Inside(bool now = true) : before_(std::exchange(inside, now)) {}
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
  ~Inside() { inside = before_; }

 private:
  bool before_;
};

// The lengths of the flags follow the arguments. Callers in C often leave them out, so they are never read, and go on
// as ones. A function ignores the words that it does not take.
void forward(void* function, std::initializer_list<void*> arguments) {
  constexpr std::size_t most_words = 26;
  std::array<std::uintptr_t, most_words> words;
  words.fill(1);
  std::transform(arguments.begin(), arguments.end(), words.begin(),
                 [](void* argument) { return reinterpret_cast<std::uintptr_t>(argument); });
  [&]<std::size_t... k>(std::index_sequence<k...>) {
    reinterpret_cast<void (*)(decltype(k)...)>(function)(words[k]...);
  }(std::make_index_sequence<most_words>());
}

}  // namespace

// A float is rounded up, so that the array that the caller then makes is not too short.
void write_size(gabbro_type type, void* array, Index size) {
  auto value = static_cast<double>(std::max<Index>(size, 1));
  if (is_single(type) && static_cast<float>(value) < value) {
    value = std::nextafter(static_cast<float>(value), std::numeric_limits<float>::infinity());
  }
  write(type, array, value);
}

Call::Call(Routine& routine, const void* caller, bool has_next)
    : routine_(routine),
      caller_(caller),
      has_next_(has_next),
      answered_(!has_next || settings().forced != nullptr),
      fate_(answered_ ? Fate::trivial : Fate::forwarded) {}

gabbro_op Call::op(char flag) const {
  if (flag == 'N') return GABBRO_OP_NONE;
  return flag == 'C' && is_complex() ? GABBRO_OP_ADJOINT : GABBRO_OP_TRANSPOSE;
}

void Call::refuse(Int* info, int position) {
  invalid_ = true;
  // A library that was opened locally can see a handler that this one cannot.
  if (xerbla_ == nullptr && has_next_) answered_ = false;
  if (!answered_) return;
  if (info != nullptr) *info = -position;
  std::array<char, 7> name{"      "};
  for (std::size_t k = 0; routine_.symbol[k] != '_'; ++k) name[k] = Argument{const_cast<char*>(routine_.symbol + k)};
  if (xerbla_ != nullptr) return xerbla_(name.data(), &position, name.size() - 1);
  std::fprintf(stderr, "gabbro_lapack: argument %d of %s is not valid, so the call did nothing.\n", position,
               routine_.symbol);
}

bool Call::proceeds(Int* info, std::initializer_list<Rule> rules, std::initializer_list<Workspace> workspaces) {
  int broken = 0;
  for (const Rule& rule : rules) {
    if (broken == 0 && !rule.holds) broken = rule.position;
  }
  bool query = false;
  for (const Workspace& one : workspaces) query = query || one.given == -1;
  for (const Workspace& one : workspaces) {
    if (broken == 0 && !query && one.given < std::max<Index>(one.least, 1)) broken = one.position;
  }
  if (broken != 0) {
    refuse(info, broken);
    return false;
  }
  if (info != nullptr) *info = 0;
  for (const Workspace& one : workspaces) {
    write_size(one.type, one.array, std::max({one.least, one.documented, query ? 0 : one.given}));
  }
  return !query;
}

Fate Call::attempt(Device& device, Task task) {
  Lane* const lane = device.borrow();
  gabbro_status status = GABBRO_NO_DEVICE;
  Fate fate = Fate::failed;
  failure_ = gabbro_last_error();
  if (lane != nullptr) {
    try {
      Job job(*lane, has_next_);
      task.run(task.body, job);
      job.commit();
      status = GABBRO_OK;
      fate = Fate::computed;
    } catch (const Declined&) {
      status = GABBRO_NOT_SOLVED;
      fate = Fate::declined;
    } catch (const Failed& failed) {
      status = failed.status;
      failure_ = gabbro_last_error();
    } catch (const std::bad_alloc&) {
      status = GABBRO_OUT_OF_MEMORY;
      failure_ = "the host is out of memory";
    }
  }
  if (fate == Fate::failed) remember_failure(failure_);
  if (lane != nullptr) device.give_back(lane, status);
  return fate;
}

void Call::dispatch(const Cost& cost, Task task) {
  const bool forced = settings().forced != nullptr;
  const bool may_pay = forced || pays(cost, type(), nullptr);
  if (!answered_ && !may_pay) return;
  if (!answered_ && lies_in_other_library(caller_)) {
    fate_ = Fate::returned;
    return;
  }

  const Inside within;
  fate_ = Fate::forwarded;
  if (may_pay) {
    Device& chosen = device(is_single(type()) ? Device::Role::for_single : Device::Role::for_double);
    const gabbro_device_info* const info = chosen.open();
    if (info != nullptr && (forced || pays(cost, type(), info))) fate_ = attempt(chosen, task);
  }
  answered_ = fate_ == Fate::computed || !has_next_;
  if (fate_ == Fate::computed || has_next_) return;

  Device& cpu = device(Device::Role::cpu);
  failure_ = gabbro_last_error();
  if (cpu.open() == nullptr || attempt(cpu, task) != Fate::computed) {
    stop(routine_.symbol, failure_, "Link a BLAS and a LAPACK after this library, to fall back on");
  }
  if (fate_ != Fate::failed) fate_ = Fate::computed;
}

void enter(Routine& routine, const void* caller, void (*body)(Call&, void* const*),
           std::initializer_list<void*> arguments) {
  using Scope = NextRoutine::Scope;
  const NextRoutine::Found next = routine.next.find(routine.symbol, Scope::program);
  // Otherwise only a large call needs to know who made it.
  const bool caller_matters = next.address == nullptr || settings().report != nullptr;
  const bool returned = inside || (caller_matters && lies_in_other_library(caller));
  if (returned || next.wide) {
    void* const target = next.address != nullptr
                             ? next.address
                             : routine.next_for_libraries.find(routine.symbol, Scope::everything).address;
    if (target != nullptr) {
      count(routine, returned ? Fate::returned : Fate::forwarded);
      return forward(target, arguments);
    }
  }

  Call call(routine, caller, next.address != nullptr);
  body(call, arguments.begin());
  count(routine, call.fate());
  if (call.is_answered()) return;
  // An error handler may leave by longjmp, as R's does, and the mark would stay.
  const Inside within(!call.is_invalid());
  forward(next.address, arguments);
}

}  // namespace gabbro::lapack
