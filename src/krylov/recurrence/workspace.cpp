#include "krylov/recurrence/workspace.hpp"

#include <algorithm>
#include <array>

#include "krylov/partials.hpp"
#include "runtime/error.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(recurrence);

namespace recurrence {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(recurrence, T, i32);
#include "krylov/recurrence/recurrence.cl"
};

// A shadow space cannot have more dimensions than the system.
int shadow_count(Index wanted, Index order) {
  constexpr Index usual = 4;
  constexpr Index most = 128;
  const Index count = std::min(wanted == 0 ? usual : wanted, std::max<Index>(order, 1));
  require(count >= 1 && count <= most, "shadow_vectors is ", wanted, "; it must be from 1 to ", most);
  return static_cast<int>(count);
}

template <class T>
class OnDevice final : public Krylov<T>, Workspace {
 public:
  OnDevice(Method method, MakeLoop make, const MethodSetup<T>& setup)
      : queue_(setup.queue),
        a_(setup.a),
        m_(setup.precond),
        partition_(setup.partition),
        jacobi_(setup.preconditioned),
        // MINRES needs a definite preconditioner for an indefinite matrix.
        jacobi_use_(method == Method::minres ? ITS_MAGNITUDE : AS_IT_IS),
        s_(method == Method::idr ? shadow_count(setup.shadow_vectors, partition_ ? partition_->order() : a_.rows())
                                 : 0),
        scalars_(queue_, SLOT_COUNT(s_)),
        shadow_partials_(queue_, s_ > 0 ? (s_ + SHADOWS_AT_ONCE) * max_groups : 0),
        pairs_{PartialPair<T>(queue_), PartialPair<T>(queue_), PartialPair<T>(queue_)},
        vectors_(2),
        loop_(make(*this)) {}

  void start(const Round<T>& round) override {
    round_ = round;
    vectors_[r.id] = Array<T>::borrow(round.r, a_.rows());
    vectors_[d.id] = Array<T>::borrow(round.correction, a_.cols());
    for (std::size_t id = d.id; id < vectors_.size(); ++id) queue_.zero(vectors_[id].data(), vectors_[id].size());
    pairs_[1].left_by(0);
    pairs_[0].left_by(launch_over(queue_, a_.rows(),
                                  typename K::begin_round{.n = a_.rows(),
                                                          .scale = round.scale,
                                                          .slots = SLOT_COUNT(s_),
                                                          .residual = round.residual,
                                                          .r = round.r,
                                                          .cross = pairs_[0].first(),
                                                          .squares = pairs_[0].second(),
                                                          .c = scalars_.data(),
                                                          .progress = round.progress}));
    unsummed_ = {true, false, false};
    loop_->start();
  }

  void advance(Index iterations) override {
    for (Index k = 0; k < iterations; ++k) loop_->iterate();
  }

  [[nodiscard]] bool dear() const override { return m_ != nullptr; }

 private:
  using K = Kernels<T>;

  // The third pair takes the sums that no step reads.
  static Sums or_unread(std::optional<Sums> sums, Vec y) { return sums.value_or(Sums{2, y}); }

  [[nodiscard]] Pointer<T> at(Vec x) const { return vectors_[x.id].data(); }

  Vec vector_of(Index size) {
    vectors_.emplace_back(queue_, size);
    return {static_cast<int>(vectors_.size()) - 1};
  }

  Vec vector() override { return vector_of(a_.cols()); }
  Vec vector_like_b() override { return vector_of(a_.rows()); }
  [[nodiscard]] bool preconditioned() const override { return jacobi_ || m_ != nullptr; }
  [[nodiscard]] int shadow_vectors() const override { return s_; }

  // A launch takes four terms, of which any but the first launch needs one for the sum so far.
  void set(Vec y, const Combination& sum, std::optional<Sums> sums) override {
    const Index n = vectors_[y.id].size();
    for (auto next = sum.terms.begin(); next != sum.terms.end();) {
      std::array<Term, 4> terms{};
      terms.fill(next == sum.terms.begin() ? *next++ : Term{UNIT, y});
      i32 count = 1;
      while (count < 4 && next != sum.terms.end()) terms[count++] = *next++;
      const auto [pair, w] = or_unread(next == sum.terms.end() ? sums : std::nullopt, y);
      unsummed_[pair] = true;
      pairs_[pair].left_by(launch_over(queue_, n,
                                       typename K::combine{.n = n,
                                                           .terms = count,
                                                           .c = scalars_.data(),
                                                           .code0 = terms[0].code,
                                                           .code1 = terms[1].code,
                                                           .code2 = terms[2].code,
                                                           .code3 = terms[3].code,
                                                           .x0 = at(terms[0].x),
                                                           .x1 = at(terms[1].x),
                                                           .x2 = at(terms[2].x),
                                                           .x3 = at(terms[3].x),
                                                           .w = at(w),
                                                           .y = at(y),
                                                           .w_dot_y = pairs_[pair].first(),
                                                           .y_dot_y = pairs_[pair].second(),
                                                           .stop = round_.stop_flag()}));
    }
  }

  void apply(const Operator<T>& op, Vec x, Vec y, std::optional<Sums> sums) {
    if (!sums) return op.apply(queue_, at(x), at(y), round_.stop_flag());
    unsummed_[sums->pair] = true;
    pairs_[sums->pair].multiply(queue_, op, at(x), at(y), at(sums->w), round_.stop_flag());
  }

  void apply_jacobi(DiagonalUse use, Vec x, Vec y, std::optional<Sums> sums) {
    const auto [pair, w] = or_unread(sums, x);
    unsummed_[pair] = true;
    pairs_[pair].left_by(launch_over(queue_, a_.cols(),
                                     typename K::apply_diagonal{.n = a_.cols(),
                                                                .use = use,
                                                                .diagonal = round_.inverse_diagonal,
                                                                .x = at(x),
                                                                .w = at(w),
                                                                .y = at(y),
                                                                .w_dot_y = pairs_[pair].first(),
                                                                .y_dot_y = pairs_[pair].second(),
                                                                .stop = round_.stop_flag()}));
  }

  void multiply(Vec x, Vec y, std::optional<Sums> sums) override { apply(a_, x, y, sums); }
  void multiply_adjoint(Vec x, Vec y) override { a_.apply_adjoint(queue_, at(x), at(y), round_.stop_flag()); }

  Vec precondition(Vec x, Vec y, std::optional<Sums> sums) override {
    if (!preconditioned()) return x;
    m_ ? apply(*m_, x, y, sums) : apply_jacobi(jacobi_use_, x, y, sums);
    return y;
  }

  Vec precondition_adjoint(Vec x, Vec y) override {
    if (!preconditioned()) return x;
    m_ ? m_->apply_adjoint(queue_, at(x), at(y), round_.stop_flag()) : apply_jacobi(ITS_CONJUGATE, x, y, {});
    return y;
  }

  void project_on_shadows(Vec y) override {
    Index groups = 0;
    for (i32 column = 0; column < s_; column += SHADOWS_AT_ONCE) {
      groups = launch_over(queue_, a_.rows(),
                           typename K::project_on_shadows{.n = a_.rows(),
                                                          .first_row = partition_ ? partition_->first() : 0,
                                                          .first = column,
                                                          .y = at(y),
                                                          .partials = shadow_partials_.data(),
                                                          .stop = round_.stop_flag()},
                           SHADOWS_AT_ONCE);
    }
    launch(queue_, {.groups = s_},
           typename K::total_shadow_sums{.partials = shadow_partials_.data(),
                                         .count = static_cast<i32>(groups),
                                         .totals = scalars_.data() + IDR_PROJECTIONS(s_)});
    unsummed_projections_ = true;
  }

  // One reduction takes whatever has been left since the step before.
  void sum_across_ranks() {
    std::vector<Partials> sums;
    for (const int pair : {0, 1}) {
      if (std::exchange(unsummed_[pair], false)) pairs_[pair].add_to(sums);
    }
    if (std::exchange(unsummed_projections_, false))
      sums.push_back({(scalars_.data() + IDR_PROJECTIONS(s_)).address(), 1, s_});
    if (!sums.empty()) partition_->total(queue_, type_tag<T>, sums);
  }

  void end_iteration(Estimate estimate, Step next, int k) override {
    if (partition_ != nullptr) sum_across_ranks();
    launch(queue_, {},
           typename K::take_step{.estimate = estimate,
                                 .which = next,
                                 .s = s_,
                                 .k = k,
                                 .target_squared = round_.target_squared,
                                 .normal_reduction = round_.normal_reduction,
                                 .first_cross = pairs_[0].first(),
                                 .first_squares = pairs_[0].second(),
                                 .first_count = pairs_[0].count(),
                                 .second_cross = pairs_[1].first(),
                                 .second_squares = pairs_[1].second(),
                                 .second_count = pairs_[1].count(),
                                 .c = scalars_.data(),
                                 .progress = round_.progress,
                                 .history = round_.log});
  }

  Queue& queue_;
  const Operator<T>& a_;
  const Operator<T>* m_;
  const Partition* partition_;
  bool jacobi_;
  DiagonalUse jacobi_use_;
  int s_;
  Array<T> scalars_;
  Array<T> shadow_partials_;
  std::array<PartialPair<T>, 3> pairs_;
  std::array<bool, 3> unsummed_{};
  bool unsummed_projections_ = false;
  std::vector<Array<T>> vectors_;
  std::unique_ptr<Loop> loop_;
  Round<T> round_;
};

}  // namespace

template <class T>
std::unique_ptr<Krylov<T>> on_device(Method method, MakeLoop make, const MethodSetup<T>& setup) {
  return std::make_unique<OnDevice<T>>(method, make, setup);
}

#define INSTANTIATE(T) template std::unique_ptr<Krylov<T>> on_device(Method, MakeLoop, const MethodSetup<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace recurrence
}  // namespace gabbro::impl
