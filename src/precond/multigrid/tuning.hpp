// The multigrid's defaults and limits.
#pragma once

#include <gabbro/types.hpp>

#include "runtime/kernel/number.hpp"

namespace gabbro::impl::multigrid {

inline constexpr Index usual_coarse_size = 400;
inline constexpr Index usual_degree = 2;
inline constexpr double usual_strength = 0.1;
inline constexpr double usual_block_strength = 0.05;

// Ranks gather a grid of at most this many times the coarse size, or with so few nodes for each that aggregates within
// ranks would be poor.
inline constexpr Index gathered_over_coarse_size = 10;
inline constexpr Index gathered_nodes_per_rank = 16;

// Links that differ from their reverses by more than this share are a flow's.
inline constexpr double most_one_sidedness = 0.1;

// Over the spectral radius of D^-1 A, in smoothing a prolongation. The usual 4/3 takes an iteration more.
inline constexpr double prolongation_damping = 1.5;

// So few steps of Lanczos's method fall short of the spectral radius, but by less than this margin.
inline constexpr int lanczos_steps = 8;
inline constexpr double lanczos_margin = 1.1;

// The smoother damps the eigenvalues of D^-1 A from the largest down to this share of it.
inline constexpr double smoothed_share = 0.18;

// Rounding errors in a grid's matrix reach about this share of its masses. An eigenvalue below it counts as zero.
template <class T>
inline constexpr double noise_of = 16 * double{epsilon_of<T>};

// Cycles in single precision need the softest mode to stand clear of that noise.
inline constexpr double softest_for_single = 2 * noise_of<float>;

}  // namespace gabbro::impl::multigrid
