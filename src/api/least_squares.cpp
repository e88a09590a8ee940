#include "dense/least_squares/least_squares.hpp"

#include <array>

#include "api/aliasing.hpp"
#include "api/boundary.hpp"

using namespace gabbro::impl;

const char* gabbro_lstsq_path_name(gabbro_lstsq_path path) {
  static constexpr std::array names{"auto", "seminormal", "householder", "pivoted"};
  return path >= 0 && path < std::ssize(names) ? names[static_cast<std::size_t>(path)] : nullptr;
}

gabbro_status gabbro_lstsq(gabbro_queue* queue, gabbro_matrix_view a, gabbro_matrix_view b, gabbro_matrix_view x,
                           const gabbro_lstsq_options* options, gabbro_lstsq_report* report) {
  return guarded("lstsq", [&] {
    Queue& on = not_null(queue, "queue");
    gabbro_lstsq_report& destination = output_struct(report, "report");
    const gabbro_lstsq_options given = read_struct(options, "options");
    require(given.rank_threshold >= 0 && given.rank_threshold < 1, "rank_threshold is ", given.rank_threshold,
            "; it must be below 1 and not negative");
    require(gabbro_lstsq_path_name(given.first_path) != nullptr, "first_path ", given.first_path,
            " is not one of gabbro_lstsq_path");
    require(!on.stream().capturing(),
            "it waits for the device, and so cannot be captured in a graph; geqrf, apply_q and trsm can");
    const gabbro_lstsq_report found = with_scalar_type(a.type, "a", [&]<class T>(T) {
      const auto matrix = matrix_operand<const T>(on, a, "a");
      const auto sides = matrix_operand<const T>(on, b, "b");
      const auto solutions = matrix_operand<T>(on, x, "x");
      require(b.rows == a.rows, "b has ", b.rows, " rows, but a has ", a.rows);
      require(x.rows == a.cols && x.cols == b.cols, "x is ", x.rows, " x ", x.cols, ", but must be ", a.cols, " x ",
              b.cols, ", with a row for each column of a and a column for each of b");
      check_apart({{x, "x"}}, {{a, "a"}, {b, "b"}});
      return dense::lstsq(on, matrix, sides, solutions, given);
    });
    on.finish();
    write_struct(found, destination);
  });
}
