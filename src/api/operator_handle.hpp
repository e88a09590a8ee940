// The object behind gabbro_operator.
#pragma once

#include <gabbro/operator.h>

#include <memory>

#include "api/boundary.hpp"
#include "core/operator.hpp"

struct gabbro_operator : gabbro::impl::Counted {
  template <class T>
  using Of = std::shared_ptr<const gabbro::impl::Operator<T>>;

  explicit gabbro_operator(gabbro::impl::OfAnyScalar<Of> made) : linear(std::move(made)) {}

  gabbro::impl::OfAnyScalar<Of> linear;
};
