#include "core/ranks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <new>
#include <utility>

namespace gabbro::impl {
namespace {

constexpr std::size_t longest_message = 1900;

Error error_in_flight() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {Status::out_of_memory, "the host is out of memory"};
  } catch (const std::length_error&) {
    return {Status::out_of_memory, "the host is out of memory"};
  } catch (const std::exception& error) {
    return {Status::internal_error, error.what()};
  } catch (...) {
    return {Status::internal_error, "an unknown exception was raised"};
  }
}

}  // namespace

Ranks::Ranks(const gabbro_transport& transport) : transport_(transport) {
  info_.size = sizeof info_;
  if (transport_.join(transport_.user, &info_) != GABBRO_DELIVERY_DONE)
    fail(Status::invalid_argument, transport_.explain(transport_.user));
  require(info_.rank >= 0 && info_.rank < info_.count && info_.node_rank >= 0 && info_.node_rank < info_.node_count,
          "the transport calls this rank ", info_.rank, " of ", info_.count, ", and ", info_.node_rank, " of ",
          info_.node_count, " on its machine");
}

Ranks::~Ranks() {
  if (adopted_) transport_.destroy(transport_.user);
}

Error Ranks::breakdown() const {
  return {Status::callback_failed,
          text("rank ", rank(), ": it cannot reach the others: ", transport_.explain(transport_.user))};
}

// The first rank that has a failure of its own tells it, as the terms of a sum to which the others add zeros.
Error Ranks::agree_on_failure(const std::optional<Error>& own) const {
  const auto reduced = [&](gabbro_reduction how, std::span<double> values) {
    return transport_.reduce(transport_.user, how, values.data(), std::ssize(values)) == GABBRO_DELIVERY_DONE;
  };
  double first = own ? -rank() : -count();
  if (!reduced(GABBRO_REDUCTION_MAX, {&first, 1})) return breakdown();
  const auto teller = static_cast<int>(-first);
  const std::string words = own ? std::string(own->what()).substr(0, longest_message) : "";
  std::vector<double> letter(longest_message + 2);
  if (own && teller == rank()) {
    letter[0] = static_cast<gabbro_status>(own->status());
    std::ranges::copy(words, letter.begin() + 1);
  }
  if (!reduced(GABBRO_REDUCTION_SUM, letter)) return breakdown();
  std::string told;
  for (std::size_t k = 1; letter[k] != 0; ++k) told += static_cast<char>(letter[k]);
  double differs = own && told == words ? 0 : 1;
  if (!reduced(GABBRO_REDUCTION_MAX, {&differs, 1})) return breakdown();
  return {static_cast<Status>(static_cast<gabbro_status>(letter[0])),
          differs == 0 && count() > 1 ? text("every rank: ", told) : text("rank ", teller, ": ", told)};
}

void Ranks::share_exception() {
  if (failure_) return;
  const Error own = error_in_flight();
  if (transport_.interrupt(transport_.user) == GABBRO_DELIVERY_DONE) {
    failure_ = agree_on_failure(own);
  } else {
    failure_.emplace(own.status(), text(breakdown().what(), ". It had this to tell them: ", own.what()));
  }
}

void Ranks::refuse_after_failure() const {
  if (failure_) throw Error(*failure_);
}

void Ranks::check(gabbro_delivery delivery) {
  if (delivery == GABBRO_DELIVERY_DONE) return;
  failure_ = delivery == GABBRO_DELIVERY_INTERRUPTED ? agree_on_failure(std::nullopt) : breakdown();
  refuse_after_failure();
}

void Ranks::together(const std::function<void()>& body, bool ends_with_reduction) {
  ++depth_;
  try {
    refuse_after_failure();
    body();
    refuse_after_failure();
    if (depth_ == 1 && !ends_with_reduction) sum(0);
  } catch (...) {
    --depth_;
    share_exception();
    if (depth_ > 0) throw Error(*failure_);
    ++failures_;
    throw *std::exchange(failure_, std::nullopt);
  }
  --depth_;
}

void Ranks::reduce(gabbro_reduction how, std::span<double> values) {
  refuse_after_failure();
  if (count() == 1 || values.empty()) return;
  ++counters_.reductions;
  check(transport_.reduce(transport_.user, how, values.data(), std::ssize(values)));
}

double Ranks::sum(double value) {
  sum({&value, 1});
  return value;
}

double Ranks::largest(double value) {
  largest({&value, 1});
  return value;
}

// Squares are added at three scales, so that one reduction will do.
double Ranks::norm(double own) {
  if (count() == 1) return own;
  constexpr double step = 0x1p600;
  const auto square = [](double value) { return value * value; };
  const bool small = own < 0x1p-450;
  const bool large = own > 0x1p450;
  std::array sums{small ? square(own * step) : 0, small || large ? 0 : square(own), large ? square(own / step) : 0};
  sum(sums);
  if (std::isnan(sums[1])) return sums[1];
  return std::hypot(std::hypot(std::sqrt(sums[0]) / step, std::sqrt(sums[1])), std::sqrt(sums[2]) * step);
}

void Ranks::require_same(std::initializer_list<Setting> settings) {
  std::vector<double> extremes;
  for (const Setting& setting : settings) extremes.insert(extremes.end(), {setting.value, -setting.value});
  largest(extremes);
  for (std::size_t k = 0; k < settings.size(); ++k) {
    require(extremes[2 * k] == -extremes[2 * k + 1], settings.begin()[k].name,
            " differs between the ranks, but must be the same on all");
  }
}

void Ranks::exchange(std::span<const gabbro_message> sends, std::span<const gabbro_message> receives,
                     const std::function<void()>& meanwhile) {
  refuse_after_failure();
  if (sends.empty() && receives.empty()) return meanwhile ? meanwhile() : void();
  ++counters_.exchanges;
  counters_.messages += std::ssize(sends);
  for (const gabbro_message& message : sends) counters_.sent_bytes += message.bytes;
  check(transport_.start_exchange(transport_.user, sends.data(), std::ssize(sends), receives.data(),
                                  std::ssize(receives)));
  try {
    if (meanwhile) meanwhile();
  } catch (...) {
    // The buffers are about to be freed.
    check(transport_.finish_exchange(transport_.user));
    throw;
  }
  check(transport_.finish_exchange(transport_.user));
}

std::vector<Consignment> Ranks::announce(const std::vector<Consignment>& to) {
  refuse_after_failure();
  std::vector<Index> to_each(count());
  for (const Consignment& consignment : to) to_each[consignment.rank] = consignment.count;
  std::vector<Index> from_each = to_each;
  if (count() > 1) {
    ++counters_.reductions;
    check(transport_.all_to_all(transport_.user, to_each.data(), from_each.data()));
  }
  std::vector<Consignment> from;
  Index first = 0;
  for (int other = 0; other < count(); ++other) {
    if (from_each[other] > 0) from.push_back({other, first, from_each[other]});
    first += from_each[other];
  }
  return from;
}

void Ranks::carry(const void* items, const std::vector<Consignment>& to, void* room,
                  const std::vector<Consignment>& from, Index item_bytes) {
  exchange(messages_for(items, to, item_bytes, rank()), messages_for(room, from, item_bytes, rank()));
  const auto kept = std::ranges::find(from, rank(), &Consignment::rank);
  if (kept == from.end()) return;
  const Index first = std::ranges::find(to, rank(), &Consignment::rank)->first;
  std::memcpy(static_cast<char*>(room) + kept->first * item_bytes, static_cast<const char*>(items) + first * item_bytes,
              kept->count * item_bytes);
}

std::vector<gabbro_message> messages_for(const void* items, const std::vector<Consignment>& consignments,
                                         Index item_bytes, int own_rank) {
  std::vector<gabbro_message> messages;
  for (const auto& [rank, first, count] : consignments) {
    if (rank == own_rank || count == 0) continue;
    messages.push_back({rank, static_cast<char*>(const_cast<void*>(items)) + first * item_bytes, count * item_bytes});
  }
  return messages;
}

}  // namespace gabbro::impl
