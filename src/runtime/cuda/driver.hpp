// The CUDA driver, opened at run time, and its errors.
#pragma once

#include <string>

#include "runtime/cuda/api.hpp"
#include "runtime/error.hpp"
#include "runtime/system.hpp"

namespace gabbro::impl::cuda {

// One of the driver's functions. It knows its symbol, for error messages.
template <class Signature>
struct Entry {
  const char* symbol;
  Signature* call = nullptr;
};

struct Driver {
#define GABBRO_CUDA_MEMBER(member, symbol, parameters) Entry<Result parameters> member{#symbol};
  GABBRO_CUDA_FUNCTIONS(GABBRO_CUDA_MEMBER)
#undef GABBRO_CUDA_MEMBER

  // Fills the table, and returns the first symbol that the library lacks, or null.
  const char* bind(const SharedLibrary& library);

  // "<what> failed: CUDA_ERROR_X (the driver's words). <remedy>"
  [[nodiscard]] std::string explain(Result result, const std::string& what) const;
};

Status status_of(Result result);

}  // namespace gabbro::impl::cuda
