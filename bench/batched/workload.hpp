// What a batched case computes, as its name says: dgetrf-batched/10000x128, zpotrf-vbatched/1000x1..512.
#pragma once

#include <gabbro/types.hpp>
#include <optional>
#include <string>

namespace gabbro::bench {

enum class Routine { getrf, getrs, potrf, geqrf, gemm, trsm, getrf_and_solves };

inline constexpr Index solves_per_factorization = 10;

struct Workload {
  char type = 'd';  // s, d, c or z
  Routine routine = Routine::getrf;
  Index count = 0;
  Index order = 0;  // The bound, if the orders vary.
  bool varying = false;

  // Empty if the part before the slash names no batched routine. It throws if the rest is wrong.
  [[nodiscard]] static std::optional<Workload> parse(const std::string& name);

  [[nodiscard]] std::string kind() const;  // The part of the name before the slash.
  [[nodiscard]] std::string name() const;

  [[nodiscard]] bool complex() const { return type == 'c' || type == 'z'; }
  [[nodiscard]] bool single() const { return type == 's' || type == 'c'; }
  [[nodiscard]] Index element_bytes() const { return Index{single() ? 4 : 8} * (complex() ? 2 : 1); }
  [[nodiscard]] gabbro_type tag() const;

  [[nodiscard]] Index order_of(Index problem) const { return varying ? (problem * 7919 % order) + 1 : order; }

  // How many single vectors each problem is solved for, one call after another.
  [[nodiscard]] Index solves() const {
    if (routine == Routine::getrf_and_solves) return solves_per_factorization;
    return routine == Routine::getrs ? 1 : 0;
  }
  [[nodiscard]] bool has_square_b() const { return routine == Routine::gemm || routine == Routine::trsm; }
  [[nodiscard]] bool has_pivots() const { return routine == Routine::getrf || solves() > 0; }
  [[nodiscard]] bool has_heavy_diagonal() const { return routine == Routine::potrf || routine == Routine::trsm; }
};

}  // namespace gabbro::bench
