// The library's routines for eigenvalues and singular values, behind one call.
#pragma once

#include <optional>
#include <variant>

#include "spectrum.hpp"
#include "subject.hpp"

namespace gabbro::cli {

enum class Routine { eigh, eig, eig_unbalanced, svd, iteration };

struct Job {
  const SpectrumCommand& command;
  const Subject& subject;
  Queue device;
  Queue checker;  // The device, or the CPU if that has no double precision.
  Routine routine = Routine::eigh;
  Index count = 0;
};

// In double precision, on the checker's queue.
template <class T>
struct Bases {
  Matrix<T> right;
  std::optional<Matrix<T>> left{};  // Only of an SVD.
};

using Vectors = std::variant<std::monostate, Bases<double>, Bases<Complex>>;

// Sets the result's outcome, its values and what the routine reports.
Vectors decompose(const Job& job, SpectrumResult& result);

}  // namespace gabbro::cli
