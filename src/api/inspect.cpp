#include "io/inspect.hpp"

#include "api/input_handle.hpp"
#include "api/solver_choice.hpp"

namespace gabbro::impl {
namespace {

template <class A>
void choose(gabbro_queue* queue, const A& a, const gabbro_solver_options* options, gabbro_solver_choice* choice) {
  gabbro_solver_choice& result = output_struct(choice, "choice");
  const solve::Rung rung = first_choice(not_null(queue, "queue"), a, read_struct(options, "options"));
  write_struct(gabbro_solver_choice{.size = sizeof(gabbro_solver_choice),
                                    .method = static_cast<gabbro_method>(rung.method),
                                    .precond = static_cast<gabbro_precond>(rung.precond),
                                    .reason = rung.reason},
               result);
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_input_inspect(const gabbro_input* input, gabbro_inspection* inspection) {
  return guarded("inspect", [&] {
    const gabbro_input& from = not_null(input, "input");
    gabbro_inspection& result = output_struct(inspection, "inspection");
    write_struct(inspect(from.matrix, from.threads), result);
  });
}

gabbro_status gabbro_input_count_blocks(const gabbro_input* input, int64_t block_rows, int64_t block_cols,
                                        int64_t* counts, int64_t blocks) {
  return guarded("count_blocks", [&] {
    const HostMatrix& a = not_null(input, "input").matrix;
    require(block_rows > 0 && block_cols > 0, "a block is ", block_rows, " x ", block_cols, "; both must be positive");
    const gabbro::Index rows = blocks_along(a.rows, block_rows);
    const gabbro::Index cols = blocks_along(a.cols, block_cols);
    require(cols == 0 ? blocks == 0 : blocks % cols == 0 && blocks / cols == rows, "blocks is ", blocks, ", but ",
            a.name, " has ", rows, " x ", cols, " of them");
    if (blocks > 0) count_blocks(a, block_rows, block_cols, &not_null(counts, "counts"), input->threads);
  });
}

gabbro_status gabbro_choose_solver(gabbro_queue* queue, gabbro_operator* a, const gabbro_solver_options* options,
                                   gabbro_solver_choice* choice) {
  return guarded("choose_solver",
                 [&] { together(not_null(a, "a").partition(), [&] { choose(queue, *a, options, choice); }); });
}

gabbro_status gabbro_choose_solver_dense(gabbro_queue* queue, gabbro_matrix_view a,
                                         const gabbro_solver_options* options, gabbro_solver_choice* choice) {
  return guarded("choose_solver", [&] { choose(queue, a, options, choice); });
}
