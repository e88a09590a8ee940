#include "subject.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "inputs.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

template <class T>
class DenseEntries {
 public:
  DenseEntries(const Input& input, const Queue& cpu) : a_(input.to_matrix<T>(cpu)), entries_(a_.view().data().raw()) {}

  [[nodiscard]] T at(Index i, Index j) const { return entries_[i + j * a_.rows()]; }

  template <class Visit>
  void for_each(Visit visit) const {
    for (Index j = 0; j < a_.cols(); ++j) {
      for (Index i = 0; i < a_.rows(); ++i) visit(i, j, at(i, j));
    }
  }

 private:
  Matrix<T> a_;
  const T* entries_;
};

template <class T>
class SparseEntries {
 public:
  SparseEntries(const Input& input, const Queue& cpu) : a_(input.to_sparse<T>(cpu).to_host()) {}

  [[nodiscard]] T at(Index i, Index j) const {
    const Index* const columns = a_.col_indices.data();
    const Index* const end = columns + a_.row_offsets[i + 1];
    const Index* const found = std::lower_bound(columns + a_.row_offsets[i], end, j);
    return found != end && *found == j ? a_.values[found - columns] : T{};
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (Index i = 0; i < a_.rows; ++i) {
      for (Index k = a_.row_offsets[i]; k < a_.row_offsets[i + 1]; ++k) visit(i, a_.col_indices[k], a_.values[k]);
    }
  }

 private:
  HostCsr<T> a_;
};

}  // namespace

Subject::Subject(const SpectrumCommand& command, Queue cpu)
    : input_(read_input(command.matrix, {.threads = command.threads, .finite_only = true})),
      cpu_(std::move(cpu)),
      hermitian_part_(command.hermitian_part) {
  const bool eigen = !command.singular;
  if (eigen && input_.rows() != input_.cols()) {
    throw Error(Status::bad_input, text("the matrix ", input_.name(), " is ", input_.rows(), " x ", input_.cols(),
                                        ", but eigenvalues need a square one; gabbro svd takes any shape"));
  }
  if (input_.dense()) {
    complex() ? survey(DenseEntries<Complex>(input_, cpu_), eigen) : survey(DenseEntries<double>(input_, cpu_), eigen);
  } else {
    complex() ? survey(SparseEntries<Complex>(input_, cpu_), eigen)
              : survey(SparseEntries<double>(input_, cpu_), eigen);
  }
}

template <class Entries>
void Subject::survey(const Entries& entries, bool with_symmetry) {
  double largest = 0;
  entries.for_each([&](Index i, Index j, auto value) {
    largest = std::max({largest, std::abs(std::real(value)), std::abs(std::imag(value))});
    const double gap = with_symmetry ? std::abs(value - conjugate(entries.at(j, i))) : 0;
    if (gap > asymmetry_.gap) asymmetry_ = {.gap = gap, .row = i, .col = j};
  });
  if (largest == 0) return;
  asymmetry_.share = asymmetry_.gap / largest;
  std::vector<double> squares(input_.rows());
  entries.for_each([&](Index i, Index /*j*/, auto value) { squares[i] += std::norm(value / largest); });
  least_norm_ = std::min(largest * std::sqrt(std::ranges::max(squares)), std::numeric_limits<double>::max());
}

}  // namespace gabbro::cli
