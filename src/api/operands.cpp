#include "api/operands.hpp"

#include <gabbro/half.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "runtime/choice.hpp"

namespace gabbro::impl {
namespace {

// No view spans more bytes, so that sums of a few spans and addresses cannot overflow.
constexpr Index longest_span = Index{1} << 60;

// What an address's handle is. Null for the host, whose memory the CPU device shares.
const Device* address_space(const gabbro_address& address) {
  const auto* device = static_cast<const Device*>(address.device);
  return device == nullptr || device->traits().backend == Backend::cpu ? nullptr : device;
}

bool is_opencl(const Device* device) { return device != nullptr && device->traits().backend == Backend::opencl; }

// The byte's address; in a cl_mem, its offset.
Index position(const gabbro_address& address) {
  const std::uint64_t base = is_opencl(address_space(address)) ? 0 : reinterpret_cast<std::uintptr_t>(address.handle);
  return static_cast<Index>(base + static_cast<std::uint64_t>(address.offset));
}

// The bytes from the first to the last of `count` elements, negative if they run backwards.
Index reach(Index count, Index stride, Index bytes, const char* name) {
  if (count == 1) return 0;
  const Index most = longest_span / bytes / (count - 1);
  require(stride >= -most && stride <= most, name, " has ", count, " elements at a stride of ", stride,
          ", which is beyond any memory");
  return (count - 1) * stride * bytes;
}

// Whether i * row_stride == j * col_stride for some step (i, j) within the shape.
bool elements_coincide(const gabbro_matrix_view& view) {
  if ((view.rows > 1 && view.row_stride == 0) || (view.cols > 1 && view.col_stride == 0)) return true;
  if (view.rows == 1 || view.cols == 1) return false;
  const Index divisor = std::gcd(view.row_stride, view.col_stride);
  return std::abs(view.col_stride) / divisor < view.rows && std::abs(view.row_stride) / divisor < view.cols;
}

// A vector's elements in rising order of their positions, in bytes.
struct Comb {
  Index first;
  Index step;
  Index count;
  Index width;

  explicit Comb(const gabbro_vector_view& view)
      : first(position(view.data)), count(view.stride == 0 ? 1 : view.size), width(element_bytes(view.type)) {
    step = count == 1 ? width : std::abs(view.stride) * width;
    if (view.stride < 0) first -= (count - 1) * step;
  }

  [[nodiscard]] Index start(Index i) const { return first + i * step; }

  // The first element that ends after this position; `count` or more if there is none.
  [[nodiscard]] Index first_reaching(Index where) const {
    return where < first + width ? 0 : (where - first - width) / step + 1;
  }
};

}  // namespace

Index element_bytes(gabbro_type type) {
  switch (type) {
    case GABBRO_HALF:
    case GABBRO_BFLOAT16:
      return 2;
    case GABBRO_FLOAT:
    case GABBRO_INT32:
      return 4;
    case GABBRO_DOUBLE:
    case GABBRO_COMPLEX_FLOAT:
    case GABBRO_INT64:
      return 8;
    case GABBRO_COMPLEX_DOUBLE:
      return 16;
    default:
      return 0;
  }
}

void check_precision(const Queue& queue, gabbro_type type) {
  if (queue.traits().fp64 || (type != GABBRO_DOUBLE && type != GABBRO_COMPLEX_DOUBLE)) return;
  fail(Status::unsupported, queue.device().label(), " has no double precision. Use ",
       type == GABBRO_DOUBLE ? "float" : "complex float", ", or one of: ", usable_devices(true));
}

void check_same_device(const Queue& queue, const gabbro_device* device, const char* name) {
  if (device == &queue.device() || (device == nullptr && queue.traits().backend == Backend::cpu)) return;
  fail(Status::invalid_argument, name, " is on ",
       device == nullptr ? "the host" : static_cast<const Device*>(device)->label(), ", but the queue is on ",
       queue.device().label(), "; copy it there first");
}

void check_matrix(const Queue& queue, const gabbro_matrix_view& view, gabbro_type type, bool output, Place place,
                  const char* name) {
  const Index bytes = element_bytes(view.type);
  require(bytes > 0, name, " has the type tag ", view.type, ", which is no gabbro_type");
  require(view.type == type, name, " holds ", type_name(view.type), ", but must hold ", type_name(type));
  check_precision(queue, type);
  require(view.rows >= 0 && view.cols >= 0, name, " has a negative size, ", std::min(view.rows, view.cols));
  if (view.rows == 0 || view.cols == 0) return;

  require(view.rows <= longest_span / bytes / view.cols, name, " has ", view.rows, " x ", view.cols,
          " elements, which is beyond any memory");
  const Index lowest = std::min<Index>(0, reach(view.rows, view.row_stride, bytes, name)) +
                       std::min<Index>(0, reach(view.cols, view.col_stride, bytes, name));
  require(!output || !elements_coincide(view), name,
          " is written, but its strides put several of its elements in one place");

  require(view.data.handle != nullptr, name, " has elements, but its data is null");
  if (place == Place::device || view.data.device != nullptr) check_same_device(queue, view.data.device, name);

  // The host needs only a complex number's parts to be aligned.
  const Device* const space = address_space(view.data);
  const bool complex = type == GABBRO_COMPLEX_FLOAT || type == GABBRO_COMPLEX_DOUBLE;
  const Index alignment = space == nullptr && complex ? bytes / 2 : bytes;
  require((position(view.data) & (alignment - 1)) == 0, name, " is not aligned to ", alignment, " bytes, as ",
          type_name(type), " must be there");
  require(!is_opencl(space) || view.data.offset >= -lowest, name, " reaches before the start of its cl_mem");
}

bool overlap(const gabbro_vector_view& a, const gabbro_vector_view& b) {
  if (a.size == 0 || b.size == 0) return false;
  const Device* const space = address_space(a.data);
  if (space != address_space(b.data) || (is_opencl(space) && a.data.handle != b.data.handle)) return false;

  Comb coarse(a);
  Comb fine(b);
  if (coarse.step < fine.step) std::swap(coarse, fine);

  // Where the coarse elements fall between the fine ones repeats, so one period of them settles it.
  const Index begin = coarse.first_reaching(fine.first);
  const Index period = fine.step / std::gcd(coarse.step, fine.step);
  for (Index i = begin; i < std::min(coarse.count, begin + period + 1); ++i) {
    const Index j = fine.first_reaching(coarse.start(i));
    if (j >= fine.count) return false;
    if (fine.start(j) < coarse.start(i) + coarse.width) return true;
  }
  return false;
}

}  // namespace gabbro::impl
