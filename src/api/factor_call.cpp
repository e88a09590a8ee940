#include "api/factor_call.hpp"

#include <limits>

#include "dense/large/large.hpp"

namespace gabbro::impl {

bool FactorCall::streams(const gabbro_matrix_view& view) {
  if (dense::large::is_on_host(*queue_, view)) place_ = Place::device_or_host;
  return place_ != Place::device;
}

void FactorCall::check_square(Index rows, Index cols, const char* name) {
  require(rows == cols, name, " is ", rows, " x ", cols, ", but must be square");
}

void FactorCall::check_order(const gabbro_matrix_view& view, const char* name, Index order) {
  require(view.rows == order, name, " has ", view.rows, " rows, but the factors have the order ", order);
}

void FactorCall::note(const gabbro_matrix_view& view, gabbro_type type, bool written, Place place, const char* name) {
  check_matrix(*queue_, view, type, written, place, name);
  require(std::max(view.rows, view.cols) < std::numeric_limits<i32>::max(), name, " is ", view.rows, " x ", view.cols,
          ", but pivots and info have 32 bits, so both sizes must be below 2^31 - 1");
  for (const Operand& other : operands_) {
    if (written) {
      check_apart({{view, name}}, {{other.view, other.name}});
    } else if (other.written) {
      check_apart({{other.view, other.name}}, {{view, name}});
    }
  }
  operands_.push_back({view, name, written});
}

void FactorCall::note_array(gabbro_vector_view view, gabbro_type type, bool written, Place place, const char* name,
                            Index length) {
  require(view.size >= length, name, " has ", view.size, " elements, but needs ", length);
  require(view.stride == 1 || length <= 1, name, " has a stride of ", view.stride, ", but must be contiguous");
  view.size = length;
  note(as_matrix(view), type, written, place, name);
}

gabbro_address FactorCall::on_device(const gabbro_vector_view& view, Index length) {
  if (view.data.device != nullptr || queue_->traits().backend == Backend::cpu) return view.data;
  if (queue_->stream().capturing()) {
    fail(Status::invalid_argument, "a result on the host needs a wait, but a CUDA graph is being captured; ",
         "give it a place on the device");
  }
  const Index bytes = element_bytes(view.type);
  results_.push_back({queue_->allocate(length, bytes), Pointer<char>(view.data).raw(), length * bytes});
  return results_.back().from.address();
}

void FactorCall::deliver() const {
  for (const ForHost& result : results_) queue_->download_bytes(result.from.address(), result.to, result.bytes);
}

}  // namespace gabbro::impl
