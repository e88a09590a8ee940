// Solves and products with factors on the host, which pass through the device a block of columns at a time.
#include <algorithm>
#include <array>

#include "blas/interchange.hpp"
#include "core/copy.hpp"
#include "core/transfer/link.hpp"
#include "core/transfer/room.hpp"
#include "dense/large/large.hpp"
#include "dense/large/plan.hpp"
#include "dense/qr/qr.hpp"

namespace gabbro::impl::dense::large {
namespace {

constexpr Index widest_slab = 1024;

// Takes the memory for a call with the factors A, and the columns B of as many rows.
class Sweeps {
 public:
  // `slab` holds the triangle's part of the columns from `first` on, which for a lower one starts on the diagonal.
  using Step = std::function<void(Index first, const AnyView& slab)>;

  Sweeps(Queue& queue, Scheme scheme, const AnyView& a, const AnyView& scalars, const AnyView& b)
      : queue_(queue), b_(b), scalars_(scalars) {
    queue.finish();
    if (is_on_host(queue, scalars) || (scalars.rows > 1 && scalars.row_stride != 1)) {
      scalar_memory_ = queue.allocate(scalars.rows, bytes_of_element(scalars.type));
      scalars_ = {scalars.type, scalar_memory_.address(), scalars.rows, 1, 1, 0};
      copy_elements(queue, scalars, scalars_);
    }
    Index room = room_of(queue);
    while (!take_memory({scheme, {a.type, {}, b.rows, b.cols, 1, b.rows}}, std::min(a.rows, a.cols), room)) {
      room = room / 4 * 3;
    }
    queue.finish();
  }

  [[nodiscard]] const gabbro_address& scalars() const { return scalars_.data; }

  // Calls body(part) for all columns of B, on the device.
  void for_sides(const std::function<void(const AnyView&)>& body) {
    const auto work = [&] {
      Link link(crew_, queue_);
      link_ = &link;
      if (!is_on_host(queue_, b_)) body(b_);
      for (Index first = 0; is_on_host(queue_, b_) && first < b_.cols; first += side_cols_) {
        const AnyView host = columns_of(b_, first, std::min(side_cols_, b_.cols - first));
        const AnyView part = stored_like(queue_, b_, sides_.address(), host.rows, host.cols);
        link.up.await(link.up.post([=](Mover& mover) { mover.move(host, part); }));
        body(part);
        queue_.finish();
        link.down.await(link.down.post([=](Mover& mover) { mover.move(host, part); }));
      }
      link.finish();
    };
    crew_.run({work});
  }

  // Within that body. Only the triangle is read.
  void sweep(const AnyView& a, Triangle triangle, bool forwards, const Step& step) {
    const Index order = std::min(a.rows, a.cols);
    const Index count = (order + width_ - 1) / width_;
    const auto first_of = [&](Index turn) { return (forwards ? turn : count - 1 - turn) * width_; };
    const auto fetch = [&](Index turn) {
      if (turn >= count) return;
      const Index first = first_of(turn);
      const Index width = std::min(width_, order - first);
      const bool lower = triangle == Triangle::lower;
      const AnyView host = block_of(a, lower ? first : 0, first, lower ? a.rows - first : first + width, width);
      Slab& slab = slabs_.at(turn % slab_count);
      slab.view = stored_like(queue_, a, slab.memory.address(), host.rows, width);
      slab.arrival = link_->up.post([=, view = slab.view, unused = slab.unused](Mover& mover) {
        if (unused) unused->finish();
        if (lower) return mover.move_lower(host, view);
        mover.move(rows_of(host, 0, first), rows_of(view, 0, first));
        mover.move_lower(transpose_of(rows_of(host, first, width)), transpose_of(rows_of(view, first, width)));
      });
    };
    for (Index turn = 0; turn < slab_count; ++turn) fetch(turn);
    for (Index turn = 0; turn < count; ++turn) {
      Slab& slab = slabs_.at(turn % slab_count);
      link_->up.await(slab.arrival);
      step(first_of(turn), slab.view);
      slab.unused = link_->mark();
      fetch(turn + slab_count);
    }
  }

 private:
  struct Slab {
    Allocation memory;
    AnyView view{};
    Link::Ticket arrival = 0;
    std::shared_ptr<Marker> unused;
  };

  // The slabs get at most a quarter of the room. `on_sides` is the factorization whose updates are like this call's
  // steps.
  bool take_memory(const Problem& on_sides, Index order, Index room) {
    const AnyView& sides = on_sides.a;
    const Index largest = queue_.traits().max_alloc_bytes;
    const auto bytes_for = [&](Index cols) {
      return std::max(stored_bytes(queue_, sides, sides.rows, cols), stored_bytes(queue_, sides, cols, sides.rows));
    };
    side_cols_ = is_on_host(queue_, b_) ? b_.cols : 0;
    Index workspace = 0;
    Index left = 0;
    for (width_ = std::min(widest_slab, order);; width_ = (width_ + 1) / 2) {
      workspace = workspace_bytes(queue_, on_sides, width_, room);
      left = room - with_rounding(workspace) - slab_count * with_rounding(bytes_for(width_));
      const bool thin = bytes_for(width_) <= std::min(room / (4 * slab_count), largest);
      if (width_ == 1 || (thin && left >= bytes_for(std::min(side_cols_, width_)))) break;
    }
    while (side_cols_ > 1 && bytes_for(side_cols_) > std::min(left, largest)) side_cols_ = side_cols_ * 7 / 8;
    if (bytes_for(side_cols_) > left) {
      fail(Status::out_of_memory, queue_.device().label(), " has room for ", room,
           " bytes, which is too little for three columns of ", sides.rows,
           " rows and their workspace. Raise the pool's limit, release some buffers, or use the CPU");
    }
    slabs_ = {};
    return finds_memory([&] {
      prepare_steps(queue_, on_sides, width_);
      const Allocation proof = queue_.allocate(workspace, 1);
      for (Slab& slab : slabs_) slab.memory = queue_.allocate(bytes_for(width_), 1);
      sides_ = queue_.allocate(bytes_for(side_cols_), 1);
    });
  }

  Queue& queue_;
  AnyView b_;
  AnyView scalars_;
  Allocation scalar_memory_;
  Index width_ = 0;
  Index side_cols_ = 0;
  std::array<Slab, slab_count> slabs_;
  Allocation sides_;
  Crew crew_;
  Link* link_ = nullptr;
};

// B becomes the X of op(A) X = B, for one triangle of A.
void substitute(Queue& queue, Sweeps& sweeps, Op op, const AnyView& a, Triangle stored, Diagonal diagonal,
                const AnyView& b) {
  const Triangle triangle = op == Op::none ? stored : opposite(stored);
  const bool lower = triangle == Triangle::lower;
  sweeps.sweep(op == Op::none ? a : transpose_of(a), triangle, lower, [&](Index first, const AnyView& slab) {
    with_type_of(b, [&]<class T>(T) {
      const Input<T> columns(typed<T>(slab), op == Op::adjoint);
      const Index width = slab.cols;
      const Index others = slab.rows - width;
      const MatrixView<T> x = typed<T>(rows_of(b, first, width));
      solve_from_left<T>(queue, {columns.block(lower ? 0 : others, 0, width, width), triangle, diagonal}, x);
      subtract_product(queue, columns.block(lower ? width : 0, 0, others, width), x,
                       typed<T>(rows_of(b, lower ? first + width : 0, others)));
    });
  });
}

// LQ's reflectors are the columns of A's transpose, and its Q has them in the reverse order.
void reflect(Queue& queue, bool lq, Side side, Op op, const AnyView& a, const AnyView& tau, const AnyView& c) {
  if (is_empty(a) || is_empty(c)) return;
  const bool left = side == Side::left;
  const bool forwards = ((op != Op::none) == left) != lq;
  Sweeps sweeps(queue, Scheme::qr, a, tau, left ? c : transpose_of(c));
  sweeps.for_sides([&](const AnyView& part) {
    sweeps.sweep(lq ? transpose_of(a) : a, Triangle::lower, forwards, [&](Index first, const AnyView& slab) {
      const AnyView met = rows_of(part, first, slab.rows);
      with_type_of(c, [&]<class T>(T) {
        (lq ? dense::apply_q_of_lq<T> : dense::apply_q<T>)(queue, side, op, typed<T>(lq ? transpose_of(slab) : slab),
                                                           Pointer<const T>(sweeps.scalars()) + first,
                                                           typed<T>(left ? met : transpose_of(met)));
      });
    });
  });
}

}  // namespace

void getrs(Queue& queue, Op op, const AnyView& lu, const AnyView& pivots, const AnyView& b) {
  if (is_empty(b)) return;
  Sweeps sweeps(queue, Scheme::cholesky, lu, pivots, b);
  sweeps.for_sides([&](const AnyView& part) {
    const auto interchange = [&](Direction direction) {
      with_type_of(part, [&]<class T>(T) {
        interchange_rows(queue, typed<T>(part), Pointer<const i32>(sweeps.scalars()), 0, lu.rows, direction);
      });
    };
    if (op == Op::none) {
      interchange(Direction::forwards);
      substitute(queue, sweeps, op, lu, Triangle::lower, Diagonal::unit, part);
    }
    substitute(queue, sweeps, op, lu, Triangle::upper, Diagonal::stored, part);
    if (op != Op::none) {
      substitute(queue, sweeps, op, lu, Triangle::lower, Diagonal::unit, part);
      interchange(Direction::backwards);
    }
  });
}

void potrs(Queue& queue, Triangle triangle, const AnyView& factor, const AnyView& b) {
  if (is_empty(b)) return;
  const bool lower = triangle == Triangle::lower;
  Sweeps sweeps(queue, Scheme::cholesky, factor, {}, b);
  sweeps.for_sides([&](const AnyView& part) {
    substitute(queue, sweeps, lower ? Op::none : Op::adjoint, factor, triangle, Diagonal::stored, part);
    substitute(queue, sweeps, lower ? Op::adjoint : Op::none, factor, triangle, Diagonal::stored, part);
  });
}

void apply_q(Queue& queue, Side side, Op op, const AnyView& a, const AnyView& tau, const AnyView& c) {
  reflect(queue, false, side, op, a, tau, c);
}

void apply_q_of_lq(Queue& queue, Side side, Op op, const AnyView& a, const AnyView& tau, const AnyView& c) {
  reflect(queue, true, side, op, a, tau, c);
}

}  // namespace gabbro::impl::dense::large
