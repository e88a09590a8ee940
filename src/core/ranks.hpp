// The processes that share a problem, and how a failure on one reaches all (gabbro/ranks.h). It works on the host.
#pragma once

#include <gabbro/ranks.h>

#include <cstdint>
#include <functional>
#include <gabbro/types.hpp>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "runtime/error.hpp"

namespace gabbro::impl {

// The items of a list that go to one rank, or have come from it.
struct Consignment {
  int rank = 0;
  Index first = 0;
  Index count = 0;
};

template <class Item>
struct Delivery {
  std::vector<Item> items;
  std::vector<Consignment> from;  // In the order of the ranks.
};

// Whatever communicates must run within together(), and is collective unless it says otherwise.
class Ranks {
 public:
  // It leaves the transport's owner as it is until adopt().
  explicit Ranks(const gabbro_transport& transport);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();
  void adopt() { adopted_ = true; }

  [[nodiscard]] const gabbro_ranks_info& info() const { return info_; }
  [[nodiscard]] const gabbro_ranks_counters& counters() const { return counters_; }
  [[nodiscard]] int rank() const { return info_.rank; }
  [[nodiscard]] int count() const { return info_.count; }

  // A failure stops the ranks at different points, so whatever was set up before it must be set up again.
  [[nodiscard]] std::uint64_t failures() const { return failures_; }

  // An exception on any rank becomes the same Error on all. The outermost call ends with a reduction to make sure of
  // that, unless the body itself ends with one and can throw nothing after it.
  void together(const std::function<void()>& body, bool ends_with_reduction = false);

  void sum(std::span<double> values) { reduce(GABBRO_REDUCTION_SUM, values); }
  void largest(std::span<double> values) { reduce(GABBRO_REDUCTION_MAX, values); }
  double sum(double value);
  double largest(double value);
  bool any(bool condition) { return largest(condition ? 1 : 0) > 0; }
  bool all(bool condition) { return !any(!condition); }

  // The Euclidean norm of one number from each rank, which overflows or underflows only if the result does.
  double norm(double own);

  struct Setting {
    template <class Number>
    Setting(const char* called, Number number) : name(called), value(static_cast<double>(number)) {}
    const char* name;
    double value;  // Finite.
  };
  // Refuses the first that differs between the ranks.
  void require_same(std::initializer_list<Setting> settings);

  // Only between the ranks that the messages name. `meanwhile` runs while they travel, and does not communicate.
  void exchange(std::span<const gabbro_message> sends, std::span<const gabbro_message> receives,
                const std::function<void()>& meanwhile = {});

  // To ranks that do not know what will come. A rank gets at most one consignment from each, its own included.
  template <class Item>
  Delivery<Item> deliver(const std::vector<Item>& items, const std::vector<Consignment>& to) {
    static_assert(std::is_trivially_copyable_v<Item>);
    Delivery<Item> got{{}, announce(to)};
    if (!got.from.empty()) got.items.resize(got.from.back().first + got.from.back().count);
    carry(items.data(), to, got.items.data(), got.from, sizeof(Item));
    return got;
  }

 private:
  void reduce(gabbro_reduction how, std::span<double> values);
  std::vector<Consignment> announce(const std::vector<Consignment>& to);
  void carry(const void* items, const std::vector<Consignment>& to, void* room, const std::vector<Consignment>& from,
             Index item_bytes);
  void refuse_after_failure() const;
  void check(gabbro_delivery delivery);
  [[nodiscard]] Error breakdown() const;
  [[nodiscard]] Error agree_on_failure(const std::optional<Error>& own) const;
  void share_exception();

  gabbro_transport transport_;
  bool adopted_ = false;
  gabbro_ranks_info info_{};
  gabbro_ranks_counters counters_{};
  int depth_ = 0;
  std::uint64_t failures_ = 0;
  std::optional<Error> failure_;  // That all ranks know of. It lasts until the outermost together() ends.
};

// One message for each consignment of a list at `items`, but for that of `own_rank`.
std::vector<gabbro_message> messages_for(const void* items, const std::vector<Consignment>& consignments,
                                         Index item_bytes, int own_rank = -1);

}  // namespace gabbro::impl
