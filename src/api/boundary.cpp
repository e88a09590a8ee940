#include "api/boundary.hpp"

#include <array>
#include <cstdio>
#include <new>

namespace gabbro::impl {
namespace {

// Fixed in size, so that reporting a failure cannot fail, and so that a thread's exit has nothing to destroy.
thread_local std::array<char, 2048> last_error{};

gabbro_status record(const char* operation, const char* message, gabbro_status status) {
  std::snprintf(last_error.data(), last_error.size(), "%s: %s", operation, message);
  return status;
}

}  // namespace

gabbro_status record_failure(const char* operation) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return record(operation, error.what(), static_cast<gabbro_status>(error.status()));
  } catch (const std::bad_alloc&) {
    return record(operation, "the host is out of memory", GABBRO_OUT_OF_MEMORY);
  } catch (const std::length_error&) {
    return record(operation, "the host is out of memory", GABBRO_OUT_OF_MEMORY);
  } catch (const std::exception& error) {
    return record(operation, error.what(), GABBRO_INTERNAL_ERROR);
  } catch (...) {
    return record(operation, "an unknown exception was raised", GABBRO_INTERNAL_ERROR);
  }
}

}  // namespace gabbro::impl

const char* gabbro_last_error(void) { return gabbro::impl::last_error.data(); }

const char* gabbro_version(void) { return GABBRO_VERSION; }
