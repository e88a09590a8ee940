// Launches the kernels of distributed matrices with several groups. Two threads that take turns stand for two ranks.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <gabbro/distributed.hpp>
#include <mutex>
#include <thread>
#include <vector>

namespace gabbro::test {

struct Post {
  std::mutex turn;  // A rank holds it, except while it waits for a letter.
  std::condition_variable_any arrival;
  std::array<std::deque<std::vector<char>>, 2> boxes;
};

struct ThreadRank {
  Post& post;
  int rank;
  gabbro_message expected{};

  void send(const void* data, Index bytes) const {
    post.boxes.at(1 - rank).emplace_back(static_cast<const char*>(data), static_cast<const char*>(data) + bytes);
    post.arrival.notify_all();
  }

  void receive(void* data) const {
    auto& box = post.boxes.at(rank);
    post.arrival.wait(post.turn, [&] { return !box.empty(); });
    std::memcpy(data, box.front().data(), box.front().size());
    box.pop_front();
  }

  static ThreadRank& of(void* user) { return *static_cast<ThreadRank*>(user); }

  Ranks join() {
    auto transport = detail::sized<gabbro_transport>();
    transport.user = this;
    transport.join = [](void* user, gabbro_ranks_info* info) -> gabbro_delivery {
      info->rank = info->node_rank = of(user).rank;
      info->count = info->node_count = 2;
      return GABBRO_DELIVERY_DONE;
    };
    transport.reduce = [](void* user, gabbro_reduction how, double* values, Index count) -> gabbro_delivery {
      std::vector<double> other(count);
      of(user).send(values, count * Index{sizeof(double)});
      of(user).receive(other.data());
      for (Index k = 0; k < count; ++k)
        values[k] = how == GABBRO_REDUCTION_SUM ? values[k] + other[k] : std::max(values[k], other[k]);
      return GABBRO_DELIVERY_DONE;
    };
    transport.all_to_all = [](void* user, const Index* to_each, Index* from_each) -> gabbro_delivery {
      const int own = of(user).rank;
      from_each[own] = to_each[own];
      of(user).send(to_each + 1 - own, sizeof(Index));
      of(user).receive(from_each + 1 - own);
      return GABBRO_DELIVERY_DONE;
    };
    transport.start_exchange = [](void* user, const gabbro_message* sends, Index send_count,
                                  const gabbro_message* receives, Index receive_count) -> gabbro_delivery {
      if (send_count > 0) of(user).send(sends->data, sends->bytes);
      of(user).expected = receive_count > 0 ? *receives : gabbro_message{};
      return GABBRO_DELIVERY_DONE;
    };
    transport.finish_exchange = [](void* user) -> gabbro_delivery {
      if (of(user).expected.bytes > 0) of(user).receive(of(user).expected.data);
      return GABBRO_DELIVERY_DONE;
    };
    // The error then leaves its thread, which ends the program.
    transport.interrupt = [](void* /*user*/) -> gabbro_delivery { return GABBRO_DELIVERY_FAILED; };
    transport.explain = [](void* /*user*/) { return "threads cannot be interrupted"; };
    transport.destroy = [](void* /*user*/) {};
    Ranks::Handle handle;
    detail::check(gabbro_ranks_create(&transport, handle.out()));
    return Ranks(std::move(handle));
  }
};

// Two chains, one on each rank, with a rung between each two rows.
template <class T>
void solve_ladder(const Ranks& ranks, const Queue& queue) {
  constexpr Index length = 300;
  std::vector<Index> offsets{0};
  std::vector<Index> columns;
  std::vector<T> values;
  for (Index row = ranks.rank() * length; row < (ranks.rank() + 1) * length; ++row) {
    const auto in_chain = [&](Index step) { return row - row % length + (row + step) % length; };
    columns.insert(columns.end(), {row, in_chain(1), in_chain(length - 1), (row + length) % (2 * length)});
    values.insert(values.end(), {T(3.25F), T(-1), T(-1), T(-1)});
    offsets.push_back(std::ssize(values));
  }
  const auto a = DistributedMatrix<T>::from_csr(ranks, queue, length, offsets, columns, values);
  EXPECT_TRUE(
      solve(a, DistributedVector<T>(a, T(1)),
            {.method = Method::cg, .precond = Precond::amg, .tolerance = 0.1, .precond_options = {.coarse_size = 20}})
          .converged());
}

template <class T>
void smoke_across_ranks(const std::array<Queue, 2>& queues) {
  Post post;
  const auto work = [&](int rank) {
    const std::scoped_lock lock(post.turn);
    ThreadRank own{post, rank};
    solve_ladder<T>(own.join(), queues.at(rank));
  };
  std::thread other(work, 1);
  work(0);
  other.join();
}

}  // namespace gabbro::test
