// The half of assembly and transposition that concerns only indices.
#pragma once

#include "sparse/assemble_input.hpp"

namespace gabbro::impl {

// A Csr without its values.
template <class I>
struct AssembledPattern {
  Array<I> offsets;
  Array<I> columns;
  ValueMap<I> map;
};

template <class I>
AssembledPattern<I> assemble_pattern(Queue& queue, const GivenIndices& given);

// Of a canonical matrix with `cols` columns. It does not wait.
template <class I>
AssembledPattern<I> transpose_pattern(Queue& queue, const Array<I>& offsets, const Array<I>& columns, Index cols);

}  // namespace gabbro::impl
