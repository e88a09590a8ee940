#include "dense/work.hpp"

#include <array>
#include <stdexcept>
#include <string_view>

#include "sizes.hpp"

namespace gabbro::bench {
namespace {

using Names = std::vector<std::string>;

struct Naming {
  std::string_view name;
  DenseRoutine routine;
  bool typed;
  bool may_be_tall;
};

constexpr std::array namings{Naming{"getrf", DenseRoutine::getrf, true, true},
                             Naming{"potrf", DenseRoutine::potrf, true, false},
                             Naming{"geqrf", DenseRoutine::geqrf, true, true},
                             Naming{"gemm", DenseRoutine::gemm, true, false},
                             Naming{"gemm-opencl", DenseRoutine::gemm_opencl, true, false},
                             Naming{"lstsq", DenseRoutine::lstsq, false, true},
                             Naming{"refined-solve", DenseRoutine::refined_solve, false, false}};

// It keeps the peers' 32-bit arguments, and a matrix's bytes, in range.
constexpr Index largest_size = 100'000'000;

bool take_shape(std::string_view text, bool may_be_tall, DenseWork& work) {
  if (!take_number(text, largest_size, work.rows)) return false;
  work.cols = work.rows;
  if (!may_be_tall || !text.starts_with('x')) return text.empty();
  text.remove_prefix(1);
  return take_number(text, largest_size, work.cols) && text.empty() && work.cols <= work.rows;
}

Names each(const Names& kinds, const std::vector<Index>& orders) {
  Names names;
  for (const std::string& kind : kinds) {
    for (const Index order : orders) names.push_back(kind + "/" + std::to_string(order));
  }
  return names;
}

}  // namespace

std::optional<DenseWork> DenseWork::parse(const std::string& name) {
  for (const Naming& naming : namings) {
    if (naming.typed && name.find_first_of("sdcz") != 0) continue;
    const std::string prefix = name.substr(0, naming.typed ? 1 : 0) + std::string(naming.name) + "/";
    if (!name.starts_with(prefix)) continue;
    DenseWork work{.type = naming.typed ? name[0] : 'd', .routine = naming.routine};
    if (take_shape(std::string_view(name).substr(prefix.size()), naming.may_be_tall, work)) return work;
    throw std::invalid_argument("'" + name + "' must end in N" + (naming.may_be_tall ? ", or MxN with M >= N" : "") +
                                ", from 1 to " + std::to_string(largest_size));
  }
  return std::nullopt;
}

gabbro_type DenseWork::tag() const {
  if (complex()) return single() ? GABBRO_COMPLEX_FLOAT : GABBRO_COMPLEX_DOUBLE;
  return single() ? GABBRO_FLOAT : GABBRO_DOUBLE;
}

DenseWork DenseWork::for_peer() const {
  DenseWork work = *this;
  if (solves()) work.routine = routine == DenseRoutine::lstsq ? DenseRoutine::geqrf : DenseRoutine::getrf;
  return work;
}

double DenseWork::flops() const {
  const auto m = static_cast<double>(rows);
  const auto n = static_cast<double>(cols);
  const double lu = (complex() ? 4 : 1) * n * n * (m - n / 3);
  if (multiplies()) return 3 * lu;
  if (routine == DenseRoutine::potrf) return lu / 2;
  return for_peer().routine == DenseRoutine::geqrf ? 2 * lu : lu;
}

Names dense_target_cases() {
  return {"dgetrf/1024",       "dgetrf/2048",        "dgetrf/4096",      "dgetrf/8192",       "dgetrf/16384",
          "dgetrf/32768",      "dpotrf/4096",        "dpotrf/16384",     "dpotrf/32768",      "dgeqrf/2048",
          "dgeqrf/8192",       "dgeqrf/16384",       "lstsq/1000000x32", "lstsq/1000000x128", "lstsq/1000000x512",
          "lstsq/100000x1000", "refined-solve/32768"};
}

Names dense_type_cases() {
  return each({"sgetrf", "dgetrf", "zgetrf", "sgeqrf", "dgeqrf", "zgeqrf"}, {1000, 2048, 4096, 5001, 8192});
}

Names dense_gemm_cases() { return each({"sgemm", "dgemm", "zgemm", "dgemm-opencl"}, {8192}); }

Names dense_cpu_cases() {
  Names names = each({"sgemm", "dgemm", "cgemm", "zgemm"}, {1500});
  for (const std::string& name : each({"dgetrf", "dpotrf", "dgeqrf"}, {500, 1000, 3000})) names.push_back(name);
  for (const std::string& name : each({"zgetrf", "zpotrf", "zgeqrf"}, {1000})) names.push_back(name);
  return names;
}

}  // namespace gabbro::bench
