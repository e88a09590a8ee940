// The batched BLAS, LU and Cholesky routines behind one signature, for the tests of what they all promise.
#pragma once

#include <list>

#include "support/batched_cases.hpp"

namespace gabbro::test {

enum class Role : unsigned char {
  square,  // Positive definite, so that it also serves as any kind of factor.
  sides,   // Two columns.
  vector,
  pivots,  // 1, 2, 3 and so on.
  value,   // One for each problem. The routine takes them as a vector.
};

struct Operand {
  const char* name;
  Role role;
  bool written = false;
};

struct Arguments {
  gabbro_queue* queue;
  std::vector<gabbro_batch_view> views;
  gabbro_vector_view info;
  gabbro_batched_options options = detail::sized<gabbro_batched_options>();

  const gabbro_batch_view* operator[](std::size_t k) const { return &views[k]; }

  [[nodiscard]] gabbro_vector_view values(std::size_t k) const {
    return {views[k].type, views[k].data, views[k].count, views[k].stride};
  }

  // The real parts of values(k).
  [[nodiscard]] gabbro_vector_view reals(std::size_t k) const {
    return {two(true).type, views[k].data, views[k].count, views[k].stride * (kind_of(views[0].type).complex ? 2 : 1)};
  }

  // The coefficient 2.
  [[nodiscard]] gabbro_scalar_view two(bool real = false) const {
    gabbro_scalar_view view{};
    with_type(kind_of(views[0].type), [&]<class T>(T) {
      static const T value = 2;
      static const Real<T> real_value = 2;
      view = real ? ScalarView<const Real<T>>(real_value).c_view() : ScalarView<const T>(value).c_view();
    });
    return view;
  }
};

struct Routine {
  std::string name;
  std::vector<Operand> operands;
  gabbro_status (*call)(const Arguments&);
};

inline const std::vector<Routine>& dense_routines() {
  using enum Role;
  using A = const Arguments&;
  static const std::vector<Routine> all{
      {"gemv",
       {{"a", square}, {"x", vector}, {"y", vector, true}},
       [](A a) {
         return gabbro_batched_gemv(a.queue, GABBRO_OP_NONE, a.two(), a[0], a[1], a.two(), a[2], a.info, &a.options);
       }},
      {"gemm",
       {{"a", square}, {"b", square}, {"c", square, true}},
       [](A a) {
         return gabbro_batched_gemm(a.queue, GABBRO_OP_NONE, GABBRO_OP_NONE, a.two(), a[0], a[1], a.two(), a[2], a.info,
                                    &a.options);
       }},
      {"syrk",
       {{"a", sides}, {"c", square, true}},
       [](A a) {
         return gabbro_batched_syrk(a.queue, GABBRO_LOWER, GABBRO_OP_NONE, a.two(), a[0], a.two(), a[1], a.info,
                                    &a.options);
       }},
      {"herk",
       {{"a", sides}, {"c", square, true}},
       [](A a) {
         return gabbro_batched_herk(a.queue, GABBRO_UPPER, GABBRO_OP_NONE, a.two(true), a[0], a.two(true), a[1], a.info,
                                    &a.options);
       }},
      {"trsm",
       {{"a", square}, {"b", sides, true}},
       [](A a) {
         return gabbro_batched_trsm(a.queue, GABBRO_LEFT, GABBRO_LOWER, GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED, a.two(),
                                    a[0], a[1], a.info, &a.options);
       }},
      {"getrf",
       {{"a", square, true}, {"pivots", pivots, true}},
       [](A a) { return gabbro_batched_getrf(a.queue, a[0], a[1], a.info, &a.options); }},
      {"getrf_shifted",
       {{"j", square}, {"lu", square, true}, {"pivots", pivots, true}, {"gamma", value}},
       [](A a) { return gabbro_batched_getrf_shifted(a.queue, a.values(3), a[0], a[1], a[2], a.info, &a.options); }},
      {"getrs",
       {{"lu", square}, {"pivots", pivots}, {"b", sides, true}},
       [](A a) { return gabbro_batched_getrs(a.queue, GABBRO_OP_NONE, a[0], a[1], a[2], a.info, &a.options); }},
      {"gesv",
       {{"a", square, true}, {"pivots", pivots, true}, {"b", vector, true}},
       [](A a) { return gabbro_batched_gesv(a.queue, a[0], a[1], a[2], a.info, &a.options); }},
      {"solve",
       {{"a", square}, {"b", vector, true}},
       [](A a) { return gabbro_batched_solve(a.queue, a[0], a[1], a.info, &a.options); }},
      {"getri",
       {{"lu", square}, {"pivots", pivots}, {"inverse", square, true}},
       [](A a) { return gabbro_batched_getri(a.queue, a[0], a[1], a[2], a.info, &a.options); }},
      {"determinant",
       {{"lu", square}, {"pivots", pivots}, {"determinant", value, true}},
       [](A a) { return gabbro_batched_determinant(a.queue, a[0], a[1], a.values(2), a.info, &a.options); }},
      {"log_determinant",
       {{"lu", square}, {"pivots", pivots}, {"sign", value, true}, {"logarithm", value, true}},
       [](A a) {
         return gabbro_batched_log_determinant(a.queue, a[0], a[1], a.values(2), a.reals(3), a.info, &a.options);
       }},
      {"potrf",
       {{"a", square, true}},
       [](A a) { return gabbro_batched_potrf(a.queue, GABBRO_LOWER, a[0], a.info, &a.options); }},
      {"potrs",
       {{"factor", square}, {"b", vector, true}},
       [](A a) { return gabbro_batched_potrs(a.queue, GABBRO_LOWER, a[0], a[1], a.info, &a.options); }},
      {"posv",
       {{"a", square, true}, {"b", sides, true}},
       [](A a) { return gabbro_batched_posv(a.queue, GABBRO_LOWER, a[0], a[1], a.info, &a.options); }},
  };
  return all;
}

// For each operand, its matrices.
using Contents = std::vector<Matrices>;

// A routine with its operands on the device. A test may change the arguments before it runs.
class Trial {
 public:
  Trial(const Queue& queue, const Kind& kind, const Routine& routine, const Contents& contents,
        BatchStorage storage = BatchStorage::packed)
      : info(queue, std::ssize(contents[0]), unset),
        arguments{queue.handle(), {}, info.view().c_view()},
        routine_(routine) {
    for (std::size_t k = 0; k < contents.size(); ++k) {
      const Role role = routine.operands[k].role;
      stored_.emplace_back(queue, role == Role::pivots ? kind_of(GABBRO_INT32) : kind, contents[k],
                           role == Role::value ? BatchStorage::padded : storage);
      arguments.views.push_back(stored_.back().c_view());
    }
  }

  void run() const { detail::check(routine_.call(arguments)); }

  [[nodiscard]] Contents download() const {
    Contents contents;
    for (const StoredBatch& one : stored_) contents.push_back(one.download());
    return contents;
  }

  Vector<std::int32_t> info;
  Arguments arguments;

 private:
  const Routine& routine_;
  std::list<StoredBatch> stored_;
};

inline testing::AssertionResult same_contents(const Contents& found, const Contents& expected) {
  for (std::size_t operand = 0; operand < expected.size(); ++operand) {
    for (std::size_t k = 0; k < expected[operand].size(); ++k) {
      if (identical(found[operand][k], expected[operand][k])) continue;
      return testing::AssertionFailure() << "operand " << operand << " of problem " << k << " differs";
    }
  }
  return testing::AssertionSuccess();
}

class OnRoutines : public OnSquareBatches {
 protected:
  Contents contents_for(const Routine& routine, const std::vector<Index>& orders) {
    Contents contents;
    for (const Operand& operand : routine.operands) {
      Matrices& matrices = contents.emplace_back();
      for (const Index n : orders) matrices.push_back(matrix_for(operand, n));
    }
    return contents;
  }

  // What a call leaves in which every problem succeeds.
  Contents result_of(const Routine& routine, const Contents& given, BatchStorage storage = BatchStorage::packed) {
    const Trial trial(queue, kind, routine, given, storage);
    trial.run();
    EXPECT_EQ(trial.info.to_host(), Infos(given[0].size(), 0));
    return trial.download();
  }

 private:
  Dense matrix_for(const Operand& operand, Index n) {
    if (operand.role == Role::square) return definite_matrix(n);
    if (operand.role == Role::value) return random_matrix(1, 1);
    if (operand.role != Role::pivots) return random_matrix(n, operand.role == Role::sides ? 2 : 1);
    Dense pivots(n, 1, unset);
    for (Index k = 0; k < n && !operand.written; ++k) pivots(k, 0) = static_cast<double>(k + 1);
    return pivots;
  }
};

}  // namespace gabbro::test
