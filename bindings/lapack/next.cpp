#include "lapack/next.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>

namespace gabbro::lapack {
namespace {

using Address = std::uintptr_t;

// A loaded program or library.
struct Object {
  Address begin = 0;
  Address end = 0;
  std::array<char, 4096> path{};

  [[nodiscard]] bool holds(const void* code) const {
    const auto address = reinterpret_cast<Address>(code);
    return address >= begin && address < end;
  }
};

// The object at a place in the order of loading. It is copied out because dlopen can deadlock within the walk.
bool object_at(int place, Object& object) {
  struct Walk {
    int left;
    Object& object;
  } walk{place, object};
  const auto visit = [](dl_phdr_info* info, std::size_t, void* data) {
    auto& [left, found] = *static_cast<Walk*>(data);
    if (left-- > 0) return 0;
    found.begin = found.end = 0;
    for (int k = 0; k < info->dlpi_phnum; ++k) {
      const auto& segment = info->dlpi_phdr[k];
      if (segment.p_type != PT_LOAD) continue;
      if (found.end == 0) found.begin = info->dlpi_addr + segment.p_vaddr;
      found.end = info->dlpi_addr + segment.p_vaddr + segment.p_memsz;
    }
    std::strncpy(found.path.data(), info->dlpi_name != nullptr ? info->dlpi_name : "", found.path.size() - 1);
    return 1;
  };
  return dl_iterate_phdr(visit, &walk) != 0;
}

// Its place, of which 0 is the program's; or -1.
int find_holder(const void* code, Object& object) {
  for (int place = 0; object_at(place, object); ++place) {
    if (object.holds(code)) return place;
  }
  return -1;
}

bool is_this_library(const Object& object) { return object.holds(reinterpret_cast<const void*>(&find_holder)); }

// From the object or from what it depends on. If it is the object's own, that stays loaded for good.
void* symbol_seen_from(const Object& object, const char* symbol) {
  void* const handle = dlopen(object.path.data(), RTLD_LAZY | RTLD_NOLOAD);
  void* const address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (handle != nullptr && !object.holds(address)) dlclose(handle);
  if (address == nullptr) dlerror();
  return address;
}

// How many objects were loaded when a routine first turned out to have no next library.
std::atomic<int> horizon{std::numeric_limits<int>::max()};

// RTLD_NEXT does not see a library that was opened with RTLD_LOCAL, as those of Python's modules are.
void* search_loaded(const char* symbol, NextRoutine::Scope scope) {
  const int limit = scope == NextRoutine::Scope::program ? horizon.load() : std::numeric_limits<int>::max();
  Object object;
  int place = 1;
  for (; place < limit && object_at(place, object); ++place) {
    void* const address = is_this_library(object) ? nullptr : symbol_seen_from(object, symbol);
    if (object.holds(address)) return address;
  }
  if (scope == NextRoutine::Scope::program) horizon = place;
  return nullptr;
}

// The count is 1 in its low half, and negative as a whole, which asks for nothing.
bool has_wide_integers(const Object& library) {
  using Scale = void(const std::int64_t*, const double*, double*, const std::int64_t*);
  auto* const scale = reinterpret_cast<Scale*>(symbol_seen_from(library, "dscal_"));
  if (scale == nullptr || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) return false;
  const std::int64_t count = 1 - (std::int64_t{1} << 32);
  const std::int64_t stride = 1;
  const double factor = 2;
  double x = 1;
  scale(&count, &factor, &x, &stride);
  return x == 1;
}

}  // namespace

void NextRoutine::look_up(const char* symbol, Scope scope) {
  void* address = dlsym(RTLD_NEXT, symbol);
  if (address == nullptr) {
    dlerror();
    address = search_loaded(symbol, scope);
  }
  Object library;
  if (address != nullptr && find_holder(address, library) > 0) {
    symbol_seen_from(library, symbol);  // Keeps it loaded.
    wide_ = has_wide_integers(library);
  }
  address_ = address;
  known_.store(true, std::memory_order_release);
}

bool lies_in_other_library(const void* code) {
  struct Verdict {
    Address begin, end;
    bool other_library;
  };
  thread_local std::array<Verdict, 16> verdicts{};
  thread_local std::size_t oldest = 0;
  const auto address = reinterpret_cast<Address>(code);
  for (const Verdict& verdict : verdicts) {
    if (address >= verdict.begin && address < verdict.end) return verdict.other_library;
  }

  Object object;
  const int place = find_holder(code, object);
  Verdict verdict{address, address + 1, false};  // Code that was made at run time lies in no object.
  if (place >= 0) verdict = {object.begin, object.end, false};
  if (place > 0 && !is_this_library(object)) {
    verdict.other_library =
        object.holds(symbol_seen_from(object, "dgemm_")) || object.holds(symbol_seen_from(object, "dgetrf_"));
  }
  verdicts[oldest++ % verdicts.size()] = verdict;
  return verdict.other_library;
}

}  // namespace gabbro::lapack
