// A sequence that grows without moving, and gives its memory back as it is consumed.
#pragma once

#include <algorithm>
#include <vector>

#include "io/host_array.hpp"

namespace gabbro::impl {

template <class T>
class Pile {
 public:
  [[nodiscard]] Index size() const { return size_; }

  // Room for `count` more elements, one after the other.
  T* extend(Index count) {
    if (count == 0) return nullptr;
    if (blocks_.empty() || blocks_.back().used + count > blocks_.back().room.size()) {
      blocks_.push_back({HostArray<T>(std::max(count, size_ / 2)), 0});
    }
    Block& last = blocks_.back();
    last.used += count;
    size_ += count;
    return last.room.data() + (last.used - count);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Block& block : blocks_) std::for_each_n(block.room.data(), block.used, visit);
  }

  template <class Visit>
  void consume(Visit visit) {
    for (Block& block : blocks_) {
      std::for_each_n(block.room.data(), block.used, visit);
      block.room = {};
    }
    blocks_.clear();
    size_ = 0;
  }

 private:
  struct Block {
    HostArray<T> room;
    Index used;
  };

  std::vector<Block> blocks_;
  Index size_ = 0;
};

}  // namespace gabbro::impl
