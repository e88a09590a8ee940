#include "batched/workload.hpp"

#include <array>
#include <stdexcept>
#include <string_view>

#include "sizes.hpp"

namespace gabbro::bench {
namespace {

constexpr std::array routine_names{"getrf", "getrs", "potrf", "geqrf", "gemm", "trsm", "getrf-and-solves"};

// They keep the peers' 32-bit arguments, and every product of sizes, in range.
constexpr Index most_problems = 1'000'000'000;
constexpr Index highest_order = 16'384;

bool take_sizes(std::string_view text, Workload& work) {
  const std::string_view separator = work.varying ? "x1.." : "x";
  if (!take_number(text, most_problems, work.count) || !text.starts_with(separator)) return false;
  text.remove_prefix(separator.size());
  return take_number(text, highest_order, work.order) && text.empty();
}

}  // namespace

std::optional<Workload> Workload::parse(const std::string& name) {
  if (name.find_first_of("sdcz") != 0) return std::nullopt;
  for (std::size_t routine = 0; routine < routine_names.size(); ++routine) {
    for (const bool varying : {false, true}) {
      Workload work{.type = name[0], .routine = static_cast<Routine>(routine), .varying = varying};
      const std::string prefix = work.kind() + "/";
      if (!name.starts_with(prefix)) continue;
      if (take_sizes(std::string_view(name).substr(prefix.size()), work)) return work;
      throw std::invalid_argument("'" + name + "' must end in " + (varying ? "COUNTx1..N" : "COUNTxN") +
                                  ", with COUNT from 1 to " + std::to_string(most_problems) + " and N from 1 to " +
                                  std::to_string(highest_order));
    }
  }
  return std::nullopt;
}

std::string Workload::kind() const {
  std::string text(1, type);
  text += routine_names[static_cast<std::size_t>(routine)];
  if (varying) return text + "-vbatched";
  return routine == Routine::getrf_and_solves ? text : text + "-batched";
}

std::string Workload::name() const {
  return kind() + "/" + std::to_string(count) + (varying ? "x1.." : "x") + std::to_string(order);
}

gabbro_type Workload::tag() const {
  if (complex()) return single() ? GABBRO_COMPLEX_FLOAT : GABBRO_COMPLEX_DOUBLE;
  return single() ? GABBRO_FLOAT : GABBRO_DOUBLE;
}

}  // namespace gabbro::bench
