// The exception that misuse, bad files and failing devices raise. A numerical outcome is a result, not an Error.
#pragma once

#include <gabbro/base.h>

#include <stdexcept>
#include <string>

namespace gabbro {

enum class Status : gabbro_status {
  ok = GABBRO_OK,
  invalid_argument = GABBRO_INVALID_ARGUMENT,
  bad_input = GABBRO_BAD_INPUT,
  no_device = GABBRO_NO_DEVICE,
  unsupported = GABBRO_UNSUPPORTED,
  out_of_memory = GABBRO_OUT_OF_MEMORY,
  device_failure = GABBRO_DEVICE_FAILURE,
  cannot_write = GABBRO_CANNOT_WRITE,
  callback_failed = GABBRO_CALLBACK_FAILED,
  internal_error = GABBRO_INTERNAL_ERROR,
  not_solved = GABBRO_NOT_SOLVED,
};

// Visible, or libc++ would not catch in one shared library what another has thrown.
class GABBRO_VISIBLE Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const noexcept { return status_; }

 private:
  Status status_;
};

namespace detail {

inline void check(gabbro_status status) {
  if (status != GABBRO_OK) throw Error(static_cast<Status>(status), gabbro_last_error());
}

}  // namespace detail
}  // namespace gabbro
