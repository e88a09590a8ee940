#include <cmath>
#include <vector>

#include "io/problems/problems.hpp"
#include "io/problems/rows.hpp"

namespace gabbro::impl::problems {
namespace {

// Rows of very different lengths, whose columns crowd towards the first.
class PowerLaw {
 public:
  explicit PowerLaw(Index order) : order_(order) {}

  [[nodiscard]] Index length(Index row) const {
    constexpr Index longest = 100000;
    const double root = std::sqrt(unit(hash(seed(Draw::length), row)));  // Unlike pow, sqrt is the same everywhere.
    return std::min({longest, order_, static_cast<Index>(4 / (root * std::sqrt(root)))});
  }

  // The columns are the first distinct ones that the row draws.
  template <class I>
  void fill(Index row, I* columns, double* values) const {
    const Index count = length(row);
    auto draw = [this, key = hash(seed(Draw::column), row), drawn = Index{0}]() mutable {
      const double u = unit(hash(key, drawn++));
      return static_cast<I>(std::min(order_ - 1, static_cast<Index>(static_cast<double>(order_) * (u * u * u))));
    };
    constexpr Index crowded = 256;
    if (count * crowded > order_) {
      std::vector<bool> taken(static_cast<std::size_t>(order_));
      for (Index k = 0; k < count;) {
        columns[k] = draw();
        const auto column = static_cast<std::size_t>(columns[k]);
        k += taken[column] ? 0 : 1;
        taken[column] = true;
      }
      std::sort(columns, columns + count);
    } else {
      for (I* distinct = columns; distinct != columns + count; distinct = std::unique(columns, columns + count)) {
        std::generate(distinct, columns + count, std::ref(draw));
        std::sort(columns, columns + count);
      }
    }
    const u64 key = hash(seed(Draw::value), row);
    for (Index k = 0; k < count; ++k) values[k] = weight(hash(key, k));
  }

 private:
  Index order_;
};

}  // namespace

HostMatrix power_law(const Request& asked) { return build(asked.size, PowerLaw(asked.size), Symmetry::general, asked); }

}  // namespace gabbro::impl::problems
