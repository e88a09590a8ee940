// What a dense case computes, as its name says: zgetrf/5001, lstsq/1000000x128. Also the suites of such cases.
#pragma once

#include <gabbro/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace gabbro::bench {

enum class DenseRoutine { getrf, potrf, geqrf, gemm, gemm_opencl, lstsq, refined_solve };

struct DenseWork {
  char type = 'd';  // s, d, c or z
  DenseRoutine routine = DenseRoutine::getrf;
  Index rows = 0;
  Index cols = 0;

  // Empty if the part before the slash names no dense routine. It throws if the rest is wrong.
  [[nodiscard]] static std::optional<DenseWork> parse(const std::string& name);

  [[nodiscard]] bool complex() const { return type == 'c' || type == 'z'; }
  [[nodiscard]] bool single() const { return type == 's' || type == 'c'; }
  [[nodiscard]] Index element_bytes() const { return Index{single() ? 4 : 8} * (complex() ? 2 : 1); }
  [[nodiscard]] gabbro_type tag() const;

  [[nodiscard]] bool multiplies() const {
    return routine == DenseRoutine::gemm || routine == DenseRoutine::gemm_opencl;
  }
  [[nodiscard]] bool solves() const { return routine == DenseRoutine::lstsq || routine == DenseRoutine::refined_solve; }

  // What a peer does: for a whole solve, only the factorization.
  [[nodiscard]] DenseWork for_peer() const;

  // Of the textbook's algorithm, to the leading order; for a solve, of its factorization.
  [[nodiscard]] double flops() const;
};

std::vector<std::string> dense_target_cases();
std::vector<std::string> dense_type_cases();
std::vector<std::string> dense_gemm_cases();
std::vector<std::string> dense_cpu_cases();

}  // namespace gabbro::bench
