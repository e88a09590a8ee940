// Transfers beside a queue's work. Each direction has a thread, so that pageable memory and packing hold up neither the
// other direction nor the launches.
#pragma once

#include <deque>

#include "core/transfer/crew.hpp"
#include "core/transfer/mover.hpp"

namespace gabbro::impl {

// It lives within a task of the crew, and what its jobs use must outlive it.
class Link {
 public:
  using Job = std::function<void(Mover&)>;

  // The count of a direction's jobs up to some one. 0 is always done.
  using Ticket = Index;

  // Its jobs run in order.
  class Direction {
   public:
    Direction(Crew& crew, Mover& mover) : crew_(crew), mover_(mover) {}

    Ticket post(Job job);
    void await(Ticket ticket) const;

   private:
    friend class Link;
    void serve();

    Crew& crew_;
    Mover& mover_;
    std::deque<Job> jobs_;
    Ticket posted_ = 0;
    Ticket done_ = 0;
    bool closing_ = false;
    std::thread thread_;
  };

  Link(Crew& crew, Queue& queue);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  // The present end of the queue, for a job to wait for.
  [[nodiscard]] std::shared_ptr<Marker> mark() const { return queue_.stream().record(); }

  // Waits for all jobs and for the queue. Without it, the destructor stops the crew.
  void finish();

  Direction up;
  Direction down;

 private:
  void close() noexcept;

  Crew& crew_;
  Queue& queue_;
  bool finished_ = false;
};

}  // namespace gabbro::impl
