#include "solve/choice/survey.hpp"

#include "core/flags.hpp"
#include "runtime/launch.hpp"
#include "sparse/across/matrix.hpp"
#include "sparse/narrow.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(survey);

namespace solve {
namespace {

template <class T, class I>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(survey, T, I);
#include "solve/choice/survey.cl"
};

// The names of the sums and the flags are the same for every type.
using Names = Kernels<float, i32>;

struct Findings {
  std::array<double, Names::sum_count> sums{};
  std::array<bool, Names::flag_count> flags{};
};

// An empty `a` stands for an operator of which only the diagonal is known.
template <class T, class I>
Findings pass_over(Queue& queue, const Csr<T, I>& a, const Array<T>& diagonal) {
  using Kernel = typename Kernels<T, I>::survey_rows;
  const Index n = diagonal.size();
  const Index groups = groups_for<Kernel>(queue, n, 2 * a.nnz() / n + 8);
  const Array<RealOf<T>> sums(queue, groups * Names::sum_count);
  const Flags<Names::flag_count> flags(queue);
  launch(queue, {.groups = groups},
         Kernel{.n = n,
                .offsets = a.offsets.data(),
                .columns = a.columns.data(),
                .values = a.values.data(),
                .diagonal = diagonal.data(),
                .sums = sums.data(),
                .flags = flags[0]});
  Findings found{.flags = flags.read()};
  const auto partials = to_host(queue, sums);
  for (std::size_t k = 0; k < partials.size(); ++k) found.sums.at(k % Names::sum_count) += partials[k];
  return found;
}

Survey interpret(const Findings& found, const Shape& shape, bool hermitian) {
  const bool positive = !found.flags[Names::not_positive];
  Survey survey{.kind = {.hermitian = hermitian,
                         .usable_diagonal = !found.flags[Names::unusable_diagonal],
                         .positive_diagonal = positive,
                         .may_be_definite = hermitian && (positive || !found.flags[Names::not_negative])}};
  if (!shape.sparse) return survey;
  const auto mean = [&](int which) { return found.sums.at(which) / static_cast<double>(shape.rows); };
  survey.singular = found.flags[Names::zero_row] || !found.flags[Names::row_sum_not_zero];
  survey.quotient = mean(Names::of_quotients);
  survey.leaking = mean(Names::of_leaking);
  survey.undominated = mean(Names::of_undominated);
  survey.weak = found.sums[Names::of_weak] / static_cast<double>(std::max<Index>(shape.nnz, 1));
  survey.spread = mean(Names::of_diagonal) * mean(Names::of_inverses);
  survey.span = mean(Names::of_spans);
  survey.asymmetry = mean(Names::of_asymmetry);
  survey.fill = mean(Names::of_fill);
  return survey;
}

template <class T>
Findings pass_across_ranks(Queue& queue, const Operator<T>& a, const Array<T>& diagonal, Ranks& ranks) {
  NarrowCsr<T> wide;
  if (const auto* const matrix = dynamic_cast<const DistributedMatrix<T>*>(&a))
    wide = wide_rows(queue, matrix->share(queue), matrix->halo().ghosts());
  Findings found = a.rows() > 0 ? pass_over(queue, wide, diagonal) : Findings{};
  ranks.sum(found.sums);
  std::array<double, Names::flag_count> raised{};
  std::ranges::copy(found.flags, raised.begin());
  ranks.largest(raised);
  for (std::size_t k = 0; k < raised.size(); ++k) found.flags.at(k) = raised.at(k) > 0;
  return found;
}

}  // namespace

template <class T>
Shape shape_of(const Operator<T>& a) {
  const auto* const sparse = dynamic_cast<const SparseMatrix<T>*>(&a);
  return {.type = type_tag<T>,
          .rows = a.rows(),
          .cols = a.cols(),
          .nnz = sparse != nullptr ? std::visit([](const auto& csr) { return csr.nnz(); }, sparse->csr()) : 0,
          .sparse = sparse != nullptr,
          .has_diagonal = a.has_diagonal(),
          .has_adjoint = a.has_adjoint()};
}

template <class T>
Shape whole_shape_of(const Operator<T>& a) {
  Shape shape = shape_of(a);
  if (const SharedPartition partition = partition_of(a)) shape.rows = shape.cols = partition->order();
  if (const auto* const matrix = dynamic_cast<const DistributedMatrix<T>*>(&a)) {
    shape.nnz = matrix->nnz();
    shape.sparse = true;
  }
  return shape;
}

template <class T>
Survey survey_of(Queue& queue, const Operator<T>& a) {
  const bool hermitian = a.hermitian(queue);
  const Shape shape = whole_shape_of(a);
  if (a.has_diagonal() && shape.rows == 0) return {.kind = {true, true, true, true}};
  if (!a.has_diagonal()) return {.kind = {.hermitian = hermitian, .may_be_definite = hermitian}};
  const Array<T> diagonal(queue, a.rows());
  a.copy_diagonal(queue, diagonal.data());
  if (const SharedPartition partition = partition_of(a))
    return interpret(pass_across_ranks(queue, a, diagonal, partition->ranks()), shape, hermitian);
  const auto pass = [&](const auto& csr) { return pass_over(queue, csr, diagonal); };
  const auto* const sparse = dynamic_cast<const SparseMatrix<T>*>(&a);
  return interpret(sparse != nullptr ? std::visit(pass, sparse->csr()) : pass(Csr<T, i32>{}), shape, hermitian);
}

#define INSTANTIATE(T)                               \
  template Shape shape_of(const Operator<T>&);       \
  template Shape whole_shape_of(const Operator<T>&); \
  template Survey survey_of(Queue&, const Operator<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace solve
}  // namespace gabbro::impl
