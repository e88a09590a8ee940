#include "dense/large/lane.hpp"

#include <algorithm>

namespace gabbro::impl::dense::large {
namespace {

AnyView from_row(const AnyView& a, Index row) { return rows_of(a, row, a.rows - row); }

AnyView one_integer(const gabbro_address& place) { return {GABBRO_INT32, place, 1, 1, 1, 1}; }

}  // namespace

Progress::Progress(const Problem& problem, const Plan& plan)
    : storage(static_cast<std::size_t>(problem.scalar_count())),
      scalars{problem.scalar_type(), {nullptr, storage.data(), 0}, problem.scalar_count(), 1, 1, 0},
      infos(static_cast<std::size_t>(plan.steps())),
      on_host(infos.size()),
      readers(infos.size()) {}

Lane::Lane(Queue& queue, Index number, const Problem& problem, const Plan& plan, Progress& progress)
    : queue_(queue), number_(number), problem_(problem), plan_(plan), progress_(progress) {
  const Plan::Needs& needs = plan.needs[number];
  if (needs.shelf_bytes == 0) return;
  prepare_steps(queue, problem, plan.width);
  // Holding it meanwhile proves that the steps will find their memory.
  const Allocation workspace = queue.allocate(needs.workspace_bytes, 1);
  for (Slab& slab : slabs_) slab.memory = queue.allocate(needs.slab_bytes, 1);
  scalar_memory_ = queue.allocate(problem.scalar_count(), bytes_of_element(problem.scalar_type()));
  scalars_ = progress.scalars;
  scalars_.data = scalar_memory_.address();
  infos_ = {queue, plan.steps()};
  shelf_ = queue.allocate(needs.shelf_bytes, 1);
  for (const Plan::Pass& pass : plan.passes) {
    Round round = lay_out(pass);
    for (const Index step : round.fetched) ++progress.readers[step];
    if (!round.held.empty()) rounds_.push_back(std::move(round));
  }
}

Lane::Round Lane::lay_out(const Plan::Pass& pass) const {
  const AnyView& a = problem_.a;
  const AnyView shelf = stored_like(queue_, a, shelf_.address(), a.rows, plan_.needs[number_].shelf_cols);
  Round round{pass.first, {}, {}};
  for (Index block = pass.first; block < pass.end; ++block) {
    if (plan_.owners[block] != number_) continue;
    const Index begin = round.held.empty() ? 0 : round.held.back().end;
    const Index width = plan_.width_of(block);
    if (problem_.triangular()) {
      const Index top = plan_.start(block);
      const AnyView view = stored_like(queue_, a, (Pointer<char>(shelf.data) + begin).address(), a.rows - top, width);
      round.held.push_back({block, top, view, begin, begin + stored_bytes(queue_, a, view.rows, width)});
    } else {
      round.held.push_back({block, 0, columns_of(shelf, begin, width), begin, begin + width});
    }
  }
  const Index sources = round.held.empty() ? 0 : std::min(round.held.back().block, plan_.steps());
  for (Index step = 0; step < sources; ++step) {
    if (step < pass.first || plan_.owners[step] != number_) round.fetched.push_back(step);
  }
  return round;
}

AnyView Lane::on_host(Index block, Index top, Index rows) const {
  return block_of(problem_.a, top, plan_.start(block), rows, plan_.width_of(block));
}

AnyView Lane::scalars_of(Index step, const AnyView& all) const {
  return problem_.triangular() ? all : block_of(all, plan_.start(step), 0, plan_.depth(step), 1);
}

void Lane::run(Crew& crew) {
  if (rounds_.empty()) return;
  Link link(crew, queue_);
  crew_ = &crew;
  link_ = &link;
  for (Round& round : rounds_) work(round);
  link.finish();
}

void Lane::work(Round& round) {
  // The first slabs can cross while the shelf is still being emptied, unless they wait for this very pass.
  Index posted = 0;
  const auto fetch_up_to = [&](Index turns, Index before_step) {
    for (; posted < std::min<Index>(turns, std::ssize(round.fetched)) && round.fetched[posted] < before_step;
         ++posted) {
      fetch(round, posted);
    }
  };
  fetch_up_to(slab_count, round.first);
  for (Held& held : round.held) load(held);
  fetch_up_to(slab_count, plan_.steps());

  std::span<Held> waiting = round.held;
  Index turn = 0;
  bool factored_ahead = false;
  for (Index step = 0; step < plan_.steps() && !waiting.empty(); ++step) {
    Held* const own = waiting.front().block == step ? &waiting.front() : nullptr;
    Slab& slab = slabs_.at(turn % slab_count);
    if (own != nullptr) {
      if (!factored_ahead) factor(*own);
      waiting = waiting.subspan(1);
    } else {
      link_->up.await(slab.arrival);
    }
    const AnyView source = columns_of(own != nullptr ? own->view : slab.view, 0, plan_.depth(step));
    const Index top = own != nullptr ? own->top : slab.top;

    // Looking ahead: the other queues get the next block while this one updates the rest.
    const Index next = step + 1;
    factored_ahead =
        plan_.needs.size() > 1 && next < plan_.steps() && !waiting.empty() && waiting.front().block == next;
    if (factored_ahead) {
      update(step, source, top, waiting.first(1));
      factor(waiting.front());
    }
    update(step, source, top, waiting.subspan(factored_ahead ? 1 : 0));

    const std::shared_ptr<Marker> done = link_->mark();
    const Link::Ticket sent = send_rows(step, waiting, done);
    for (Held& held : waiting) held.departure = sent;
    if (own != nullptr) {
      own->departure = sent;
    } else {
      slab.unused = done;
      fetch_up_to(++turn + slab_count, plan_.steps());
    }
  }
}

// A block follows those of earlier passes that had its place.
void Lane::load(Held& held) {
  Link::Ticket vacated = 0;
  for (const Round& round : rounds_) {
    if (round.held.back().block >= held.block) break;
    for (const Held& earlier : round.held) {
      if (earlier.begin < held.end && held.begin < earlier.end) vacated = std::max(vacated, earlier.departure);
    }
  }
  held.arrival = link_->up.post([this, &held, vacated](Mover& mover) {
    link_->down.await(vacated);
    const AnyView host = on_host(held.block, held.top, held.view.rows);
    problem_.triangular() ? mover.move_lower(host, held.view) : mover.move(host, held.view);
  });
}

void Lane::fetch(const Round& round, Index turn) {
  const Index step = round.fetched[turn];
  const Index first_target = std::ranges::upper_bound(round.held, step, {}, &Held::block)->block;
  Slab& slab = slabs_.at(turn % slab_count);
  slab.top = plan_.start(problem_.triangular() ? first_target : step);
  slab.view = stored_like(queue_, problem_.a, slab.memory.address(), problem_.a.rows - slab.top, plan_.width_of(step));
  slab.arrival = link_->up.post([this, step, top = slab.top, view = slab.view, unused = slab.unused](Mover& mover) {
    crew_->await([&]() -> bool { return progress_.on_host[step]; });
    if (unused) unused->finish();
    mover.move(on_host(step, top, view.rows), view);
    if (plan_.owners[step] != number_) mover.move(scalars_of(step, progress_.scalars), scalars_of(step, scalars_));
    mover.finish();
    crew_->announce([&] { --progress_.readers[step]; });
  });
}

void Lane::factor(Held& held) {
  const Index step = held.block;
  const AnyView block = from_row(held.view, plan_.start(step) - held.top);
  const gabbro_address info = (infos_.data() + step).address();
  link_->up.await(held.arrival);
  factor_block(queue_, problem_, block, scalars_of(step, scalars_).data, info);
  link_->down.post([this, step, block, info, done = link_->mark()](Mover& mover) {
    done->finish();
    const AnyView host = on_host(step, plan_.start(step), block.rows);
    problem_.triangular() ? mover.move_lower(host, block) : mover.move(host, block);
    mover.move(scalars_of(step, progress_.scalars), scalars_of(step, scalars_));
    if (problem_.scheme != Scheme::qr) mover.move(one_integer({nullptr, &progress_.infos[step], 0}), one_integer(info));
    mover.finish();
    crew_->announce([&] { progress_.on_host[step] = true; });
  });
}

// The source's first row is the matrix's row `top`.
void Lane::update(Index step, const AnyView& source, Index top, std::span<const Held> targets) {
  if (targets.empty()) return;
  if (problem_.triangular()) {
    for (const Held& target : targets) {
      link_->up.await(target.arrival);
      update_block(queue_, problem_, from_row(source, target.top - top), {}, target.view);
    }
    return;
  }
  link_->up.await(targets.back().arrival);
  const AnyView all = columns_of(targets.front().view, 0, targets.back().end - targets.front().begin);
  update_block(queue_, problem_, from_row(source, plan_.start(step) - top), scalars_of(step, scalars_).data,
               from_row(all, plan_.start(step)));
}

// A step leaves its own rows of U or R finished.
Link::Ticket Lane::send_rows(Index step, std::span<const Held> targets, const std::shared_ptr<Marker>& done) {
  return link_->down.post([this, step, targets, done](Mover& mover) {
    done->finish();
    if (problem_.triangular()) return;
    const Index top = plan_.start(step);
    for (const Held& target : targets) {
      mover.move(on_host(target.block, top, plan_.depth(step)), rows_of(target.view, top, plan_.depth(step)));
    }
  });
}

}  // namespace gabbro::impl::dense::large
