#include "magma/call.hpp"

#include <gabbro/blas.h>
#include <gabbro/elementwise.h>

namespace gabbro::magma {

Matrix Call::matrix(Array a, Index rows, Index cols, Index ld) const {
  if (rows < 0 || cols < 0 || (ld < rows && cols > 0)) {
    fail(MAGMA_ERR_ILLEGAL_VALUE, "a matrix of " + std::to_string(rows) + " x " + std::to_string(cols) +
                                      " has the leading dimension " + std::to_string(ld) +
                                      ". No size may be negative, nor that below the rows");
  }
  return {a.type, at(a.data), rows, cols, 1, std::max<Index>(ld, 1)};
}

Vector Call::vector(Array x, Index n, Index step) const {
  Vector view{x.type, at(x.data), std::max<Index>(n, 0), step};
  if (step < 0 && n > 0) view.data.offset = (1 - n) * step * bytes_of(x.type);
  return view;
}

Matrix Call::temporary(gabbro_type type, Index rows, Index cols) {
  Buffer& buffer = workspace_.emplace_back();
  gabbro_buffer* made = nullptr;
  check(gabbro_buffer_create(*this, type, rows * cols, &made));
  buffer.reset(made);
  return {type, gabbro_buffer_address(made), rows, cols, 1, std::max<Index>(rows, 1)};
}

Matrix Call::clone(const Matrix& a) {
  const Matrix made = temporary(a.type, a.rows, a.cols);
  copy(a, made);
  return made;
}

void Call::copy(const Matrix& from, const Matrix& to) const { check(gabbro_copy_matrix(*this, from, to)); }

HostArray Call::download(const Matrix& a) const {
  HostArray values(a.type, a.rows * a.cols);
  copy(a, host_matrix(values, a.rows, a.cols, std::max<Index>(a.rows, 1)));
  return values;
}

std::vector<Int> Call::fetch(const Int* values, Index count) const {
  std::vector<Int> fetched(static_cast<std::size_t>(count));
  const bool on_device = magma_is_devptr(values) == 1;
  if (!on_device) check(gabbro_queue_finish(*this));  // The queue may be filling pinned memory.
  copy(on_device ? vector(values, count) : host_vector(values, count), host_vector(fetched.data(), count));
  return fetched;
}

void Call::fill(Scalar value, const Matrix& a, magma_uplo_t part) {
  const Vector one = temporary(a.type, 1);
  check(gabbro_fill(*this, value, one));
  const Matrix repeated{a.type, one.data, a.rows, a.cols, 0, 0};
  if (is_triangle(part)) return check(gabbro_copy_triangle(*this, triangle(part), repeated, a));
  copy(repeated, a);
}

Int run(const char* routine, magma_queue_t queue, void (*call)(const void* body, Call& on), const void* body) noexcept {
  Int info = 0;
  std::unique_ptr<magma_queue> borrowed;
  const Int failure = guarded(routine, [&] {
    if (queue == nullptr) borrowed = borrow_queue();
    Call on(routine, borrowed ? *borrowed : *queue);
    const std::scoped_lock lock(on.queue.mutex);
    call(body, on);
    if (borrowed) borrowed->finish();
    info = on.info;
  });
  if (borrowed) return_queue(std::move(borrowed));
  return failure == MAGMA_SUCCESS ? info : failure;
}

}  // namespace gabbro::magma
