// The object behind gabbro_preconditioner.
#pragma once

#include "api/boundary.hpp"
#include "core/partition.hpp"
#include "precond/tracked.hpp"

struct gabbro_preconditioner : gabbro::impl::Counted {
  template <class T>
  using Of = std::shared_ptr<gabbro::impl::Tracked<T>>;

  explicit gabbro_preconditioner(gabbro::impl::OfAnyScalar<Of> made) : tracked(std::move(made)) {}

  gabbro::impl::OfAnyScalar<Of> tracked;
};

namespace gabbro::impl {

void check_on_update(gabbro_on_update how, const char* name);

// Options name a kind, or bring a preconditioner that is already made.
void check_precond_choice(gabbro_precond precond, const gabbro_preconditioner* given);

// Checks its type, device and ranks, and that it has the order of A's columns. A null handle gives null.
template <class T>
std::shared_ptr<Tracked<T>> given_preconditioner(const Queue& queue, const gabbro_preconditioner* handle,
                                                 const Operator<T>& a);

// Collective.
void require_same_options(Ranks& ranks, const gabbro_precond_options& options);

// Checks the caller's options, which may be null, for a matrix of this order.
template <class T>
OwnedOptions<T> read_precond_options(Queue& queue, const gabbro_precond_options* given, Index order);

}  // namespace gabbro::impl
