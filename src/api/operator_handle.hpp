// The object behind gabbro_operator.
#pragma once

#include <gabbro/operator.h>

#include <memory>

#include "api/boundary.hpp"
#include "core/partition.hpp"
#include "solve/null_space.hpp"

struct gabbro_operator : gabbro::impl::Counted {
  template <class T>
  using Of = std::shared_ptr<const gabbro::impl::Operator<T>>;

  explicit gabbro_operator(gabbro::impl::OfAnyScalar<Of> made, gabbro::impl::solve::NullSpaces spaces = {})
      : linear(std::move(made)), null_spaces(std::move(spaces)) {}

  // Null unless its rows are dealt to ranks.
  [[nodiscard]] gabbro::impl::SharedPartition partition() const {
    return std::visit([](const auto& a) { return gabbro::impl::partition_of(*a); }, linear);
  }

  gabbro::impl::OfAnyScalar<Of> linear;
  gabbro::impl::solve::NullSpaces null_spaces;  // Only solvers read them.
};
