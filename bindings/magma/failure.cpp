#include "magma/failure.hpp"

#include <cstdio>
#include <new>
#include <utility>

namespace gabbro::magma {
namespace {

Int code_of(gabbro_status status) {
  switch (status) {
    case GABBRO_INVALID_ARGUMENT:
      return MAGMA_ERR_ILLEGAL_VALUE;
    case GABBRO_BAD_INPUT:
    case GABBRO_NO_DEVICE:
      return MAGMA_ERR_NOT_FOUND;
    case GABBRO_UNSUPPORTED:
      return MAGMA_ERR_NOT_SUPPORTED;
    case GABBRO_OUT_OF_MEMORY:
      return MAGMA_ERR_DEVICE_ALLOC;
    default:
      return MAGMA_ERR_UNKNOWN;
  }
}

}  // namespace

void fail(Int code, std::string message) { throw Failure{code, std::move(message)}; }

void not_covered(const char* option, int value) {
  fail(MAGMA_ERR_NOT_SUPPORTED, std::string(option) + " is " + std::to_string(value) +
                                    ", which Gabbro does not cover. docs/magma.md lists the values that it does");
}

void check(gabbro_status status) {
  if (status != GABBRO_OK) fail(code_of(status), gabbro_last_error());
}

void require(std::initializer_list<bool> valid) {
  Int position = 0;
  for (const bool holds : valid) {
    ++position;
    if (!holds) fail(-position, "argument " + std::to_string(position) + " has a value that is not allowed");
  }
}

void report(const char* routine, const std::string& message) {
  std::fprintf(stderr, "%s: %s\n", routine, message.c_str());
}

Int report_exception(const char* routine) noexcept {
  const auto say = [&](Int code, const char* message) {
    std::fprintf(stderr, "%s failed with %d: %s\n", routine, code, message);
    return code;
  };
  try {
    throw;
  } catch (const Failure& failure) {
    return say(failure.code, failure.message.c_str());
  } catch (const std::bad_alloc&) {
    return say(MAGMA_ERR_HOST_ALLOC, "the host is out of memory");
  } catch (const std::exception& error) {
    return say(MAGMA_ERR_UNEXPECTED, error.what());
  }
}

}  // namespace gabbro::magma

const char* magma_strerror(magma_int_t code) {
  if (code > 0) return "a numerical failure, which the routine's info describes";
  if (code < 0 && code > MAGMA_ERR) return "an argument has a value that is not allowed";
  switch (code) {
    case MAGMA_SUCCESS:
      return "success";
    case MAGMA_ERR_NOT_INITIALIZED:
      return "magma_init has not been called";
    case MAGMA_ERR_NOT_SUPPORTED:
    case MAGMA_ERR_NOT_IMPLEMENTED:
      return "not supported";
    case MAGMA_ERR_ILLEGAL_VALUE:
      return "a value is not allowed";
    case MAGMA_ERR_NOT_FOUND:
      return "a device or a file is missing or unusable";
    case MAGMA_ERR_HOST_ALLOC:
      return "the host is out of memory";
    case MAGMA_ERR_DEVICE_ALLOC:
      return "the device is out of memory";
    case MAGMA_ERR_INVALID_PTR:
      return "a pointer is not valid";
    case MAGMA_ERR_NAN:
      return "a NaN or an infinity was met";
    case MAGMA_SLOW_CONVERGENCE:
    case MAGMA_NOTCONVERGED:
      return "the solver did not reach its tolerance";
    case MAGMA_DIVERGENCE:
      return "the solver did not lessen the residual";
    case MAGMA_NONSPD:
      return "the matrix is not Hermitian and positive definite";
    case MAGMA_ERR_BADPRECOND:
      return "the preconditioner could not be made";
    default:
      return "an unknown failure";
  }
}

void magma_xerbla(const char* routine, magma_int_t negated_code) {
  std::fprintf(stderr, "%s ended with %d: %s\n", routine, -negated_code, magma_strerror(-negated_code));
}
