#include "magma/driver.hpp"

#include <gabbro/device.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace gabbro::magma {
namespace {

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Null unless Gabbro has opened the driver.
void* find_in_driver(const char* symbol) {
  const std::string named = environment("GABBRO_CUDA_DRIVER");
#ifdef _WIN32
  const HMODULE library = GetModuleHandleA(named.empty() ? "nvcuda.dll" : named.c_str());
  return library == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(library, symbol));
#else
  // Naming dlopen would make a fully static link warn.
  const auto open = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_DEFAULT, "dlopen"));
  if (open == nullptr) return nullptr;
  void* const library = open(named.empty() ? "libcuda.so.1" : named.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return library == nullptr ? nullptr : dlsym(library, symbol);
#endif
}

template <class Function>
void bind(Function*& function, const char* symbol) {
  function = reinterpret_cast<Function*>(find_in_driver(symbol));
  if (function != nullptr) return;
  fail(MAGMA_ERR_NOT_SUPPORTED,
       std::string("the NVIDIA driver has no ") + symbol + ". Update it, or set GABBRO_DEVICE=cpu");
}

bool driver_sees_a_card() {
  const auto count_cards = reinterpret_cast<int (*)(int*)>(find_in_driver("cuDeviceGetCount"));
  int count = 0;
  return count_cards != nullptr && count_cards(&count) == 0 && count > 0;
}

std::optional<Driver> choose() {
  const std::string wish = environment("GABBRO_DEVICE");
  if (wish == "cpu") return {};
  const bool demanded = wish == "cuda" || wish == "cuda:0";
  if (!demanded && !wish.empty() && wish != "auto") {
    fail(MAGMA_ERR_NOT_SUPPORTED, "GABBRO_DEVICE is '" + wish +
                                      "', but MAGMA's interface takes only cpu, cuda or auto. "
                                      "Choose a card with magma_setdevice or CUDA_VISIBLE_DEVICES");
  }
  const char* absence = "";
  check(gabbro_backend_absence(GABBRO_BACKEND_CUDA, &absence));
  if (*absence != '\0') {
    if (demanded) fail(MAGMA_ERR_NOT_FOUND, std::string("GABBRO_DEVICE asks for CUDA, but ") + absence);
    // The program may hold memory of that card, which the CPU cannot read.
    if (driver_sees_a_card()) report("magma_init", std::string("running on the CPU, because ") + absence);
    return {};
  }
  Driver found;
#define GABBRO_MAGMA_BIND(member, symbol, parameters) bind(found.member, #symbol);
  GABBRO_MAGMA_DRIVER(GABBRO_MAGMA_BIND)
#undef GABBRO_MAGMA_BIND
  return found;
}

}  // namespace

const Driver* driver() {
  static const std::optional<Driver> chosen = choose();
  return chosen ? &*chosen : nullptr;
}

void check_driver(int result) {
  constexpr int out_of_memory = 2;
  constexpr int shut_down = 4;
  if (result == 0 || result == shut_down) return;
  const char* name = nullptr;
  driver()->error_name(result, &name);
  fail(result == out_of_memory ? MAGMA_ERR_DEVICE_ALLOC : MAGMA_ERR_UNKNOWN,
       "the CUDA driver reported " + (name == nullptr ? "error " + std::to_string(result) : name));
}

int device_count() {
  int count = 1;
  if (driver() != nullptr) check_driver(driver()->device_count(&count));
  return count;
}

// As for CUDA's runtime, it is that of the thread's context, or else the first.
int current_device() {
  int device = 0;
  return driver() != nullptr && driver()->context_device(&device) == 0 ? device : 0;
}

void check_device(int device) {
  if (device >= 0 && device < device_count()) return;
  fail(MAGMA_ERR_ILLEGAL_VALUE,
       "there is no device " + std::to_string(device) + ". Give one from 0 to " + std::to_string(device_count() - 1));
}

void* primary_context(int device) {
  struct Retained {
    std::mutex mutex;
    std::map<int, void*> contexts;
  };
  static auto& retained = *new Retained;
  const std::scoped_lock lock(retained.mutex);
  void*& context = retained.contexts[device];
  if (context == nullptr) check_driver(driver()->retain_primary_context(&context, device));
  return context;
}

OnDevice::OnDevice(int device) : driver_(driver()) { check_driver(driver_->push_context(primary_context(device))); }

OnDevice::~OnDevice() {
  void* popped = nullptr;
  driver_->pop_context(&popped);
}

}  // namespace gabbro::magma
