// One queue's part in a factorization. In each pass it puts its blocks on a shelf in device memory, takes every earlier
// block out of them, and factors them in turn. Finished rows go back at once. A factored block that it does not hold
// comes from the host, through a slab, whether an earlier pass or another queue made it.
#pragma once

#include <array>

#include "core/transfer/link.hpp"
#include "dense/large/plan.hpp"

namespace gabbro::impl::dense::large {

// What the lanes share. Only a step's owner writes its scalars and info, and the crew's lock guards the rest.
struct Progress {
  Progress(const Problem& problem, const Plan& plan);

  std::vector<std::complex<double>> storage;
  AnyView scalars;
  std::vector<i32> infos;
  std::vector<bool> on_host;   // Of each step: whether its block is back.
  std::vector<Index> readers;  // How many more times it will be fetched.
};

class Lane {
 public:
  // Takes all its memory, and adds itself to the readers.
  Lane(Queue& queue, Index number, const Problem& problem, const Plan& plan, Progress& progress);

  void run(Crew& crew);

 private:
  // A block on the shelf, which has the bytes from `begin` up to `end`, or as many columns.
  struct Held {
    Index block;
    Index top;  // The matrix's row that is the view's first.
    AnyView view;
    Index begin;
    Index end;
    Link::Ticket arrival = 0;
    Link::Ticket departure = 0;
  };

  struct Slab {
    Allocation memory;
    AnyView view{};
    Index top = 0;
    Link::Ticket arrival = 0;
    std::shared_ptr<Marker> unused;
  };

  // Its blocks of a pass, and the steps that it fetches for them.
  struct Round {
    Index first;
    std::vector<Held> held;
    std::vector<Index> fetched;
  };

  [[nodiscard]] Round lay_out(const Plan::Pass& pass) const;
  [[nodiscard]] AnyView on_host(Index block, Index top, Index rows) const;
  [[nodiscard]] AnyView scalars_of(Index step, const AnyView& all) const;
  void work(Round& round);
  void load(Held& held);
  void fetch(const Round& round, Index turn);
  void factor(Held& held);
  void update(Index step, const AnyView& source, Index top, std::span<const Held> targets);
  Link::Ticket send_rows(Index step, std::span<const Held> targets, const std::shared_ptr<Marker>& done);

  Queue& queue_;
  Index number_;
  const Problem& problem_;
  const Plan& plan_;
  Progress& progress_;
  std::vector<Round> rounds_;
  std::array<Slab, slab_count> slabs_;
  Allocation scalar_memory_;
  AnyView scalars_{};
  Array<i32> infos_;
  Allocation shelf_;

  // While it runs.
  Crew* crew_ = nullptr;
  Link* link_ = nullptr;
};

}  // namespace gabbro::impl::dense::large
