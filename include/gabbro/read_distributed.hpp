// Reading a distributed matrix. read_distributed.h describes the call. Both functions are collective.
#pragma once

#include <gabbro/read_distributed.h>

#include <gabbro/distributed.hpp>
#include <gabbro/io.hpp>
#include <string>
#include <utility>

namespace gabbro {

template <class T>
[[nodiscard]] DistributedMatrix<T> to_distributed(const Ranks& ranks, const Queue& queue, const Input& part,
                                                  const SparseOptions& options = {}) {
  const auto c_options = detail::to_c(options);
  typename DistributedMatrix<T>::Handle matrix;
  detail::check(gabbro_input_to_distributed(ranks.handle(), queue.handle(), part.handle(), type_tag<T>, &c_options,
                                            matrix.out()));
  return {ranks, queue, std::move(matrix)};
}

// Every rank opens the file, or generates its rows. It sets the options' `part` and `parts`.
template <class T>
[[nodiscard]] DistributedMatrix<T> read_distributed(const Ranks& ranks, const Queue& queue, const std::string& name,
                                                    const SparseOptions& sparse_options = {},
                                                    ReadOptions read_options = {}) {
  read_options.part = ranks.rank();
  read_options.parts = ranks.count();
  return to_distributed<T>(ranks, queue, ranks.together([&] { return Input(name, read_options); }), sparse_options);
}

}  // namespace gabbro
