#include "precond/incomplete/fill.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>

namespace gabbro::impl {
namespace {

class Filler {
 public:
  Filler(const HostPattern& a, Index most_level)
      : a_(a), most_level_(std::min(most_level, a.rows)), level_in_row_(a.rows, absent) {}

  FilledPattern run() {
    for (i32 row = 0; row < a_.rows; ++row) {
      eliminate(row);
      keep(row);
    }
    return std::move(filled_);
  }

 private:
  static constexpr i32 absent = -1;

  void add(i32 row, i32 column, i32 level) {
    i32& known = level_in_row_[column];
    if (known == absent) {
      row_.push_back(column);
      if (column < row) pivots_.push(column);
    }
    known = known == absent ? level : std::min(known, level);
  }

  void eliminate(i32 row) {
    row_.clear();
    for (i32 k = a_.offsets[row]; k < a_.offsets[row + 1]; ++k) add(row, a_.columns[k], 0);
    while (!pivots_.empty()) {
      const i32 pivot = pivots_.top();
      pivots_.pop();
      const Index least = Index{level_in_row_[pivot]} + 1;
      if (least > most_level_) continue;
      for (i32 k = diagonal_[pivot] + 1; k < filled_.offsets[pivot + 1]; ++k) {
        const Index level = least + levels_[k];
        if (level <= most_level_) add(row, filled_.columns[k], static_cast<i32>(level));
      }
    }
  }

  void keep(i32 row) {
    if (std::ssize(filled_.columns) + std::ssize(row_) >= std::numeric_limits<i32>::max()) {
      fail(Status::unsupported, "the factors pass 2^31 entries at row ", row, "; lower fill_level");
    }
    std::ranges::sort(row_);
    i32 source = a_.offsets[row];
    for (const i32 column : row_) {
      if (column == row) diagonal_.push_back(static_cast<i32>(filled_.columns.size()));
      levels_.push_back(std::exchange(level_in_row_[column], absent));
      filled_.columns.push_back(column);
      filled_.sources.push_back(levels_.back() == 0 ? source++ : -1);
    }
    filled_.offsets.push_back(static_cast<i32>(filled_.columns.size()));
  }

  HostPattern a_;
  Index most_level_;
  FilledPattern filled_;
  std::vector<i32> levels_;
  std::vector<i32> diagonal_;
  std::vector<i32> level_in_row_;
  std::vector<i32> row_;
  std::priority_queue<i32, std::vector<i32>, std::greater<>> pivots_;
};

}  // namespace

FilledPattern pattern_with_fill(const HostPattern& a, Index most_level) { return Filler(a, most_level).run(); }

}  // namespace gabbro::impl
