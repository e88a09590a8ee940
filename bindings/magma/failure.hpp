// How a routine fails: with one of MAGMA's codes and, as MAGMA's routines do, a line on standard error.
#pragma once

#include <gabbro/base.h>
#include <magma_v2.h>

#include <initializer_list>
#include <string>

namespace gabbro::magma {

using Int = magma_int_t;

struct Failure {
  Int code;
  std::string message;
};

[[noreturn]] void fail(Int code, std::string message);

// An option that MAGMA has and Gabbro does not.
[[noreturn]] void not_covered(const char* option, int value);

// Throws what Gabbro's latest call reported.
void check(gabbro_status status);

// Whether each of the routine's first arguments is valid. The first that is not gives the code.
void require(std::initializer_list<bool> valid);
inline constexpr bool any = true;

void report(const char* routine, const std::string& message);

// Reports the exception that is being handled, and returns its code.
Int report_exception(const char* routine) noexcept;

template <class Body>
Int guarded(const char* routine, const Body& body) noexcept {
  try {
    body();
    return MAGMA_SUCCESS;
  } catch (...) {
    return report_exception(routine);
  }
}

template <class T>
T& not_null(T* pointer) {
  if (pointer == nullptr) fail(MAGMA_ERR_INVALID_PTR, "an argument that must point to something is NULL");
  return *pointer;
}

}  // namespace gabbro::magma
