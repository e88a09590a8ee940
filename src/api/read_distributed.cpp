#include <gabbro/read_distributed.h>

#include "api/input_handle.hpp"
#include "api/operands.hpp"
#include "api/ranks_handle.hpp"
#include "io/convert.hpp"

namespace gabbro::impl {
namespace {

void check_parts(gabbro_ranks& ranks, const HostMatrix& a) {
  if (a.whole_rows() != a.cols) {
    fail(Status::bad_input, a.name, " is ", a.whole_rows(), " x ", a.cols, ", but a distributed matrix is square");
  }
  if (const auto largest = static_cast<Index>(ranks.largest(static_cast<double>(a.cols))); a.cols != largest) {
    fail(Status::bad_input, a.name, " has ", a.cols, " rows here, but ", largest,
         " on another rank; give every rank the same file");
  }
  Index first = 0;
  Index order = 0;
  detail::check(gabbro_distributed_place(&ranks, a.rows, &first, &order));
  require(first == a.first_row && order == a.cols, "the ranks' parts of ", a.name,
          " do not make up the matrix; read it with part = the rank, parts = their count, and one part_block");
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_input_to_distributed(gabbro_ranks* ranks, gabbro_queue* queue, const gabbro_input* input,
                                          gabbro_type type, const gabbro_sparse_options* options,
                                          gabbro_distributed** matrix) {
  return guarded("to_distributed", [&] {
    std::unique_ptr<gabbro_distributed, void (*)(gabbro_distributed*)> made(nullptr, gabbro_distributed_release);
    not_null(ranks, "ranks").together([&] {
      not_null(matrix, "matrix");
      const HostMatrix& a = not_null(input, "input").matrix;
      gabbro_sparse_options from_0 = read_struct(options, "options");
      from_0.size = sizeof from_0;
      from_0.index_base = 0;
      check_parts(*ranks, a);
      const auto assemble = [&](const CsrViews& csr) {
        gabbro_distributed* assembled = nullptr;
        gabbro::detail::check(gabbro_distributed_from_csr(ranks, queue, a.rows, csr.offsets, csr.columns, csr.values,
                                                          &from_0, &assembled));
        made.reset(assembled);
      };
      with_scalar_type(type, "the matrix", [&]<class T>(T) { lend_csr<T>(a, input->threads, assemble); });
    });
    *matrix = made.release();
  });
}
