// A vocabulary in which a method reads as in the textbook, and is compiled once for all scalar types. Vectors and
// scalars are only names here: their values stay on the device, and no call waits for it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "krylov/method.hpp"
#include "krylov/recurrence/names.h"

namespace gabbro::impl::recurrence {

struct Vec {
  int id = 0;
};

// A round starts with the scaled residual in r, and with d at zero.
inline constexpr Vec r{0};
inline constexpr Vec d{1};

struct Coefficient {
  Coefficient(Slot slot, int offset = 0) : code(slot + offset) {}
  i32 code;
};

inline Coefficient conj(Coefficient c) {
  c.code ^= CONJUGATED;
  return c;
}

struct Term {
  i32 code;
  Vec x;
};

struct Combination {
  Combination(Vec x, Coefficient c = UNIT) : terms{{c.code, x}} {}
  std::vector<Term> terms;
};

inline Combination operator*(Coefficient c, Vec x) { return {x, c}; }

inline Combination operator+(Combination left, const Combination& right) {
  for (const Term& term : right.terms) left.terms.push_back(term);
  return left;
}

inline Combination operator-(Combination left, const Combination& right) {
  for (const Term& term : right.terms) left.terms.push_back({term.code ^ NEGATED, term.x});
  return left;
}

// Asks an operation whose result is y to leave <w, y> and <y, y> for the next steps, as one of two pairs.
struct Sums {
  int pair;
  Vec w;
};
inline Sums first(Vec w) { return {0, w}; }
inline Sums second(Vec w) { return {1, w}; }

class Workspace {
 public:
  virtual ~Workspace() = default;

  // New vectors, as long as x or as b. Each round starts with them at zero.
  virtual Vec vector() = 0;
  virtual Vec vector_like_b() = 0;
  // Room for a preconditioner's result, which takes no memory if there is none.
  Vec vector_if_preconditioned() { return preconditioned() ? vector() : Vec{-1}; }

  [[nodiscard]] virtual bool preconditioned() const = 0;
  [[nodiscard]] virtual int shadow_vectors() const = 0;

  // y may be among the first four terms.
  virtual void set(Vec y, const Combination& sum, std::optional<Sums> sums = {}) = 0;

  virtual void multiply(Vec x, Vec y, std::optional<Sums> sums = {}) = 0;
  virtual void multiply_adjoint(Vec x, Vec y) = 0;

  // Each returns where the result is: in y, or without a preconditioner in x, and then no sums are left.
  virtual Vec precondition(Vec x, Vec y, std::optional<Sums> sums = {}) = 0;
  virtual Vec precondition_adjoint(Vec x, Vec y) = 0;

  // Into IDR_PROJECTIONS.
  virtual void project_on_shadows(Vec y) = 0;

  void step(Step step, int k = 0) { end_iteration(NOT_ENDED, step, k); }

  // d must be up to date. If the round goes on, the next step follows in the same launch.
  virtual void end_iteration(Estimate estimate, Step next = NO_STEP, int k = 0) = 0;
};

// When start() is called, both of the first pair of sums are <r, r>.
class Loop {
 public:
  virtual ~Loop() = default;
  virtual void start() = 0;
  virtual void iterate() = 0;
};

std::unique_ptr<Loop> minres(Workspace& workspace);
std::unique_ptr<Loop> idr(Workspace& workspace);
std::unique_ptr<Loop> bicg(Workspace& workspace);
std::unique_ptr<Loop> qmr(Workspace& workspace);
std::unique_ptr<Loop> cgs(Workspace& workspace);
std::unique_ptr<Loop> tfqmr(Workspace& workspace);
std::unique_ptr<Loop> lsqr(Workspace& workspace);
std::unique_ptr<Loop> lsmr(Workspace& workspace);
std::unique_ptr<Loop> refinement(Workspace& workspace);

using MakeLoop = std::unique_ptr<Loop> (*)(Workspace&);

template <class T>
std::unique_ptr<Krylov<T>> on_device(Method method, MakeLoop make, const MethodSetup<T>& setup);

}  // namespace gabbro::impl::recurrence
