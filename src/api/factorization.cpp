#include "dense/objects/factorization.hpp"

#include <gabbro/factorization.h>

#include <algorithm>
#include <gabbro/handle.hpp>

#include "api/aliasing.hpp"
#include "api/boundary.hpp"
#include "core/copy.hpp"
#include "dense/band/band.hpp"
#include "dense/large/assisted.hpp"

struct gabbro_factorization : gabbro::impl::Counted {
  std::shared_ptr<gabbro_queue> queue;
  std::unique_ptr<gabbro::impl::Queue> assisted;  // If the factors lie on the host.
  gabbro::impl::dense::AnyMatrix copy;
  gabbro::detail::Handle<gabbro_buffer, gabbro_buffer_retain, gabbro_buffer_release> owner;
  std::unique_ptr<const gabbro::impl::dense::Factorization> factors;
};

namespace gabbro::impl::dense {
namespace {

void check_options(gabbro_factor_kind kind, const AnyView& a, const gabbro_factor_options& options) {
  require(options.triangle == GABBRO_LOWER || options.triangle == GABBRO_UPPER, "triangle ", options.triangle,
          " is not one of gabbro_triangle");
  require(options.rank_threshold >= 0 && options.rank_threshold < 1, "rank_threshold is ", options.rank_threshold,
          "; it must be below 1 and not negative");
  require(a.rows <= INT32_MAX && a.cols <= INT32_MAX, "a is ", a.rows, " x ", a.cols, "; both must be below 2^31");
  const bool band = kind == GABBRO_FACTOR_BAND_LU;
  const bool any_shape = is_orthogonal(kind) || (band && options.band_storage != 0);
  require(any_shape || a.rows == a.cols, "a is ", a.rows, " x ", a.cols, ", but must be square; use qr or lq");
  if (!band) return;
  require(options.in_place == 0, "a band is always copied; to factor one in place, use gbtrf");
  require(std::min(options.lower, options.upper) >= 0 && std::max(options.lower, options.upper) <= INT32_MAX / 4,
          "lower and upper are ", options.lower, " and ", options.upper, "; each must be from 0 to 2^29");
  require(options.band_storage == 0 || a.rows > 2 * options.lower + options.upper, "the band's storage has ", a.rows,
          " rows, but needs 2 lower + upper + 1 = ", 2 * options.lower + options.upper + 1);
}

AnyMatrix copy_of_band(Queue& queue, const AnyView& a, const gabbro_factor_options& options) {
  AnyMatrix storage(queue, a.type, 2 * options.lower + options.upper + 1, a.cols);
  storage.zero(queue);
  AnyMatrix room;
  const AnyView given = on_device(queue, a, room);
  with_type_of(a, [&]<class T>(T) {
    const auto band_in = [&](const AnyView& b) { return BandMatrixView<T>(typed<T>(b), options.lower, options.upper); };
    pack_band<T>(queue, options.band_storage != 0 ? unfolded(band_in(given)) : typed<T>(given), band_in(storage));
  });
  return storage;
}

gabbro_factorization* create(gabbro_queue& queue, gabbro_factor_kind kind, const AnyView& a,
                             const gabbro_factor_options& options) {
  const bool in_place = options.in_place != 0;
  require(kind_name(kind) != nullptr, "kind ", kind, " is not one of gabbro_factor_kind");
  with_scalar_type(a.type, "a", [](auto) {});
  const bool can_stream =
      kind != GABBRO_FACTOR_LDLT && kind != GABBRO_FACTOR_PIVOTED_QR && kind != GABBRO_FACTOR_BAND_LU;
  check_matrix(queue, a, a.type, in_place, in_place && !can_stream ? Place::device : Place::device_or_host, "a");
  check_options(kind, a, options);
  require(!queue.stream().capturing(),
          "making a factorization object waits for the device, and so cannot be captured in a graph; use the in-place "
          "routines");
  auto handle = std::make_unique<gabbro_factorization>();
  handle->queue = share(&queue);
  if (in_place) handle->owner = decltype(handle->owner)::share(options.owner);
  const auto factor_on = [&](Queue& on) {
    AnyMatrix copy;
    if (kind == GABBRO_FACTOR_BAND_LU) {
      copy = copy_of_band(on, a, options);
    } else if (!in_place) {
      copy = {on, a.type, a.rows, a.cols};
      copy_elements(on, a, copy);
    }
    handle->factors = Factorization::of(on, kind, in_place ? a : AnyView(copy), options);
    handle->copy = std::move(copy);
  };
  if (!can_stream) {
    factor_on(queue);
  } else if ((in_place && large::is_on_host(queue, a)) || !large::try_in_core(queue, a, 1, [&] { factor_on(queue); })) {
    handle->assisted = large::make_assisted_queue(queue);
    factor_on(*handle->assisted);
  }
  return handle.release();
}

// One call on an object, with the checks of its operands.
class Call {
 public:
  explicit Call(const gabbro_factorization* handle)
      : queue(*not_null(handle, "factorization").queue),
        factors(*handle->factors),
        info(factors.info()),
        assisted_(handle->assisted.get()) {
    if (assisted_ != nullptr) info.factors.data.device = info.pivots.data.device = info.scalars.data.device = nullptr;
  }

  void check(const AnyView& a, const char* name, Index rows, Index cols, bool output = true) const {
    check_matrix(queue, a, info.factors.type, output, Place::device_or_host, name);
    require(a.rows == rows && a.cols == cols, name, " is ", a.rows, " x ", a.cols, ", but must be ", rows, " x ", cols);
    if (!output) return;
    for (const AnyView& own : {info.factors, as_matrix(info.pivots), as_matrix(info.scalars)}) {
      require(!overlap(a, own), name, " overlaps the factors");
    }
  }

  // Each runs body(view) on the operand, or on a stand-in if that is out of the kernels' reach.
  template <class Body>
  void read(const AnyView& input, const Body& body) const {
    AnyMatrix room;
    if (assisted_ == nullptr) return body(on_device(queue, input, room));
    const large::Reached reached(queue, *assisted_, input);
    reached.read();
    body(reached.view());
  }

  template <class Body>
  void write(const AnyView& output, const Body& body) const {
    if (assisted_ != nullptr) {
      const large::Reached reached(queue, *assisted_, output);
      body(reached.view());
      return reached.write_back();
    }
    if (output.data.device != nullptr) return body(output);
    if (queue.traits().backend == Backend::cpu) {
      body(output);
      return queue.finish();
    }
    const AnyMatrix stand_in(queue, output.type, output.rows, output.cols);
    body(stand_in);
    copy_elements(queue, stand_in, output);
  }

  template <class Body>
  void update(const AnyView& operand, const Body& body) const {
    read(operand, [&](const AnyView& reached) {
      body(reached);
      if (reached.data.handle != operand.data.handle) copy_elements(queue, reached, operand);
    });
  }

  Queue& queue;
  const Factorization& factors;
  gabbro_factorization_info info;

 private:
  Queue* assisted_;
};

Op checked_op(gabbro_op op) {
  require(op >= GABBRO_OP_NONE && op <= GABBRO_OP_ADJOINT, "op ", op, " is not one of gabbro_op");
  return static_cast<Op>(op);
}

}  // namespace
}  // namespace gabbro::impl::dense

using namespace gabbro::impl;         // NOLINT(google-build-using-namespace)
using namespace gabbro::impl::dense;  // NOLINT(google-build-using-namespace)

gabbro_status gabbro_factorization_create(gabbro_queue* queue, gabbro_factor_kind kind, gabbro_matrix_view a,
                                          const gabbro_factor_options* options, gabbro_factorization** factorization) {
  return guarded(kind_name(kind) != nullptr ? kind_name(kind) : "Factorization", [&] {
    auto& made = not_null(factorization, "factorization");
    made = create(not_null(queue, "queue"), kind, a, read_struct(options, "options"));
  });
}

void gabbro_factorization_retain(gabbro_factorization* factorization) { retain(factorization); }

void gabbro_factorization_release(gabbro_factorization* factorization) { release(factorization); }

gabbro_status gabbro_factorization_describe(const gabbro_factorization* factorization,
                                            gabbro_factorization_info* info) {
  return guarded("Factorization", [&] { write_struct(Call(factorization).info, output_struct(info, "info")); });
}

gabbro_status gabbro_factorization_solve(gabbro_factorization* factorization, gabbro_op op, gabbro_matrix_view b,
                                         gabbro_matrix_view x) {
  return guarded("solve", [&] {
    const Call call(factorization);
    const bool plain = checked_op(op) == gabbro::Op::none;
    call.check(b, "b", plain ? call.info.rows : call.info.cols, b.cols, false);
    call.check(x, "x", plain ? call.info.cols : call.info.rows, b.cols);
    const bool same = b.rows == x.rows && identical(b, x);
    require(same || !overlap(b, x), "x overlaps b without being b");
    call.read(same ? x : b, [&](const AnyView& given) {
      call.write(x, [&](const AnyView& to) { call.factors.solve(checked_op(op), given, to); });
    });
  });
}

gabbro_status gabbro_factorization_inverse(gabbro_factorization* factorization, gabbro_matrix_view inverse) {
  return guarded("inverse", [&] {
    const Call call(factorization);
    call.check(inverse, "inverse", call.info.cols, call.info.rows);
    call.write(inverse, [&](const AnyView& to) { call.factors.invert(to); });
  });
}

gabbro_status gabbro_factorization_log_determinant(gabbro_factorization* factorization, gabbro_scalar_view sign,
                                                   gabbro_scalar_view logarithm) {
  return guarded("determinant", [&] {
    const Call call(factorization);
    const AnyView of_sign = as_matrix(as_vector(sign));
    const AnyView of_logarithm = as_matrix(as_vector(logarithm));
    call.check(of_sign, "sign", 1, 1);
    check_matrix(call.queue, of_logarithm, is_single(sign.type) ? GABBRO_FLOAT : GABBRO_DOUBLE, true,
                 Place::device_or_host, "logarithm");
    check_apart({{sign, "sign"}, {logarithm, "logarithm"}}, {{call.info.factors, "the factors"}});
    call.write(of_sign, [&](const AnyView& first) {
      call.write(of_logarithm, [&](const AnyView& second) { call.factors.log_determinant(first.data, second.data); });
    });
  });
}

gabbro_status gabbro_factorization_rcond(gabbro_factorization* factorization, double* rcond) {
  return guarded("rcond", [&] {
    double& result = not_null(rcond, "rcond");
    result = Call(factorization).factors.rcond();
  });
}

gabbro_status gabbro_factorization_inertia(gabbro_factorization* factorization, int64_t* positive, int64_t* negative,
                                           int64_t* zero) {
  return guarded("inertia", [&] {
    require(positive != nullptr && negative != nullptr && zero != nullptr, "positive, negative or zero is null");
    const auto counts = Call(factorization).factors.inertia();
    *positive = counts[0];
    *negative = counts[1];
    *zero = counts[2];
  });
}

gabbro_status gabbro_factorization_triangle(gabbro_factorization* factorization, gabbro_triangle triangle,
                                            gabbro_matrix_view factor) {
  return guarded("triangle", [&] {
    const Call call(factorization);
    const bool lower = triangle == GABBRO_LOWER;
    require(lower || triangle == GABBRO_UPPER, "triangle ", triangle, " is not one of gabbro_triangle");
    const gabbro::Index order = std::min(call.info.rows, call.info.cols);
    call.check(factor, "factor", lower ? call.info.rows : order, lower ? order : call.info.cols);
    call.write(factor, [&](const AnyView& to) { call.factors.copy_triangle(gabbro::Triangle{triangle}, to); });
  });
}

gabbro_status gabbro_factorization_form_q(gabbro_factorization* factorization, gabbro_matrix_view q) {
  return guarded("form_q", [&] {
    const Call call(factorization);
    const bool of_rows = call.info.kind == GABBRO_FACTOR_LQ;
    const gabbro::Index order = of_rows ? call.info.cols : call.info.rows;
    call.check(q, "q", of_rows ? std::min(q.rows, order) : order, of_rows ? order : std::min(q.cols, order));
    call.write(q, [&](const AnyView& to) { call.factors.form_q(to); });
  });
}

gabbro_status gabbro_factorization_apply_q(gabbro_factorization* factorization, gabbro_side side, gabbro_op op,
                                           gabbro_matrix_view c) {
  return guarded("apply_q", [&] {
    const Call call(factorization);
    const bool left = side == GABBRO_LEFT;
    require(left || side == GABBRO_RIGHT, "side ", side, " is not one of gabbro_side");
    const gabbro::Index order = call.info.kind == GABBRO_FACTOR_LQ ? call.info.cols : call.info.rows;
    call.check(c, "c", left ? order : c.rows, left ? c.cols : order);
    call.update(c, [&](const AnyView& reached) { call.factors.apply_q(gabbro::Side{side}, checked_op(op), reached); });
  });
}
