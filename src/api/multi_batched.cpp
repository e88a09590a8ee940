#include <gabbro/batched_cholesky.h>
#include <gabbro/batched_lu.h>
#include <gabbro/batched_qr.h>

#include "api/batch_operands.hpp"
#include "api/queue_list.hpp"
#include "batched/multi/split.hpp"

namespace gabbro::impl {
namespace {

using batched::Role;

// A factorization's operations, over the cube of its order.
constexpr double lu_work = 2.0 / 3;
constexpr double cholesky_work = 1.0 / 3;
constexpr double qr_work = 4.0 / 3;

struct Given {
  const gabbro_batch_view* view;
  const char* name;
  Role role;
  bool written;
  bool is_pivots = false;
};

Given input(const gabbro_batch_view* view, const char* name, Role role) { return {view, name, role, false}; }
Given output(const gabbro_batch_view* view, const char* name, Role role) { return {view, name, role, true}; }
Given pivots_of(const gabbro_batch_view* view, bool written) { return {view, "pivots", Role::scalars, written, true}; }

// The operands of the routine's namesake, on one queue.
struct Part {
  gabbro_queue* queue;
  std::array<const gabbro_batch_view*, 3> views;
  gabbro_vector_view info;
  const gabbro_batched_options* options;
};

batched::HostOperand checked(BatchedCall& call, const Given& given, gabbro_type type) {
  gabbro_batch_view view = not_null(given.view, given.name);
  for (gabbro_address* address :
       {&view.data, &view.offsets, &view.pointers, &view.each_rows, &view.each_cols, &view.each_leading}) {
    *address = host_address(*address, given.name);
  }
  const auto check = [&]<class T>(T) {
    given.written ? void(call.batch<T>(&view, given.name)) : void(call.batch<const T>(&view, given.name));
  };
  given.is_pivots ? check(i32{}) : with_scalar_type(type, given.name, check);
  return {view, given.role, given.written};
}

double operations_per_byte(const batched::HostBatch& batch, double factor_work) {
  const gabbro_batch_view& a = batch.operands.front().view;
  const batched::HostOperand& last = batch.operands.back();
  const Index sides = last.role == Role::sides || last.role == Role::long_sides ? last.view.cols : 0;
  const double for_each_element =
      factor_work * static_cast<double>(std::min(a.rows, a.cols)) + 2 * static_cast<double>(sides);
  const double parts = a.type == GABBRO_FLOAT || a.type == GABBRO_DOUBLE ? 1 : 4;
  return (1 + parts * for_each_element * static_cast<double>(a.rows * a.cols)) /
         static_cast<double>(batched::bytes_of_problem(batch));
}

gabbro_status split(const char* routine, const gabbro_queue_list* queues, std::initializer_list<Given> operands,
                    gabbro_vector_view info, const gabbro_batched_options* options, double factor_work,
                    const std::function<gabbro_status(const Part&)>& namesake) {
  return guarded(routine, [&] {
    const gabbro_batch_view& first = not_null(operands.begin()->view, operands.begin()->name);
    QueueList list(queues, first.type);
    gabbro_batched_options wishes = read_struct(options, "options");
    wishes.size = sizeof wishes;
    wishes.active.data = host_address(wishes.active.data, "options.active");
    info.data = host_address(info.data, "info");
    BatchedCall call(list.host(), first.count, &wishes);
    const auto is_left_out = [](const Given& given) { return given.is_pivots && given.view == nullptr; };
    batched::HostBatch batch{.operands = {}, .count = first.count};
    for (const Given& given : operands) {
      if (!is_left_out(given)) batch.operands.push_back(checked(call, given, first.type));
    }
    const Problems problems = call.problems(info);
    if (first.count == 0) return;
    batch.info = problems.info.raw();
    if (problems.active) batch.active = problems.active.raw();

    const auto run = [&](Queue& queue, std::span<const gabbro_batch_view> views, const gabbro_vector_view& statuses,
                         const gabbro_vector_view& active) {
      gabbro_batched_options own = wishes;
      own.active = active;
      Part part{static_cast<gabbro_queue*>(&queue), {}, statuses, &own};
      const gabbro_batch_view* next = views.data();
      std::ranges::transform(operands, part.views.begin(),
                             [&](const Given& given) { return is_left_out(given) ? nullptr : next++; });
      const gabbro_status status = namesake(part);
      if (status == GABBRO_OK) return;
      // The message gets this routine's name instead of its namesake's.
      const std::string message = gabbro_last_error();
      fail(static_cast<Status>(status), message.substr(message.find(' ') + 1));
    };
    batched::split_batch(list.team(operations_per_byte(batch, factor_work)), batch, run);
  });
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_multi_batched_getrf(const gabbro_queue_list* queues, const gabbro_batch_view* a,
                                         const gabbro_batch_view* pivots, gabbro_vector_view info,
                                         const gabbro_batched_options* options) {
  return split("multi_batched_getrf", queues, {output(a, "a", Role::matrix), pivots_of(pivots, true)}, info, options,
               lu_work, [](const Part& part) {
                 return gabbro_batched_getrf(part.queue, part.views[0], part.views[1], part.info, part.options);
               });
}

gabbro_status gabbro_multi_batched_getrs(const gabbro_queue_list* queues, gabbro_op op, const gabbro_batch_view* lu,
                                         const gabbro_batch_view* pivots, const gabbro_batch_view* b,
                                         gabbro_vector_view info, const gabbro_batched_options* options) {
  return split("multi_batched_getrs", queues,
               {input(lu, "lu", Role::square), pivots_of(pivots, false), output(b, "b", Role::sides)}, info, options, 0,
               [&](const Part& part) {
                 return gabbro_batched_getrs(part.queue, op, part.views[0], part.views[1], part.views[2], part.info,
                                             part.options);
               });
}

gabbro_status gabbro_multi_batched_gesv(const gabbro_queue_list* queues, const gabbro_batch_view* a,
                                        const gabbro_batch_view* pivots, const gabbro_batch_view* b,
                                        gabbro_vector_view info, const gabbro_batched_options* options) {
  return split("multi_batched_gesv", queues,
               {output(a, "a", Role::square), pivots_of(pivots, true), output(b, "b", Role::sides)}, info, options,
               lu_work, [](const Part& part) {
                 return gabbro_batched_gesv(part.queue, part.views[0], part.views[1], part.views[2], part.info,
                                            part.options);
               });
}

gabbro_status gabbro_multi_batched_solve(const gabbro_queue_list* queues, const gabbro_batch_view* a,
                                         const gabbro_batch_view* b, gabbro_vector_view info,
                                         const gabbro_batched_options* options) {
  return split("multi_batched_solve", queues, {input(a, "a", Role::square), output(b, "b", Role::sides)}, info, options,
               lu_work, [](const Part& part) {
                 return gabbro_batched_solve(part.queue, part.views[0], part.views[1], part.info, part.options);
               });
}

gabbro_status gabbro_multi_batched_potrf(const gabbro_queue_list* queues, gabbro_triangle triangle,
                                         const gabbro_batch_view* a, gabbro_vector_view info,
                                         const gabbro_batched_options* options) {
  return split("multi_batched_potrf", queues, {output(a, "a", Role::square)}, info, options, cholesky_work,
               [&](const Part& part) {
                 return gabbro_batched_potrf(part.queue, triangle, part.views[0], part.info, part.options);
               });
}

gabbro_status gabbro_multi_batched_potrs(const gabbro_queue_list* queues, gabbro_triangle triangle,
                                         const gabbro_batch_view* factor, const gabbro_batch_view* b,
                                         gabbro_vector_view info, const gabbro_batched_options* options) {
  return split("multi_batched_potrs", queues, {input(factor, "factor", Role::square), output(b, "b", Role::sides)},
               info, options, 0, [&](const Part& part) {
                 return gabbro_batched_potrs(part.queue, triangle, part.views[0], part.views[1], part.info,
                                             part.options);
               });
}

gabbro_status gabbro_multi_batched_posv(const gabbro_queue_list* queues, gabbro_triangle triangle,
                                        const gabbro_batch_view* a, const gabbro_batch_view* b, gabbro_vector_view info,
                                        const gabbro_batched_options* options) {
  return split("multi_batched_posv", queues, {output(a, "a", Role::square), output(b, "b", Role::sides)}, info, options,
               cholesky_work, [&](const Part& part) {
                 return gabbro_batched_posv(part.queue, triangle, part.views[0], part.views[1], part.info,
                                            part.options);
               });
}

gabbro_status gabbro_multi_batched_geqrf(const gabbro_queue_list* queues, const gabbro_batch_view* a,
                                         const gabbro_batch_view* tau, gabbro_vector_view info,
                                         const gabbro_batched_options* options) {
  return split("multi_batched_geqrf", queues, {output(a, "a", Role::matrix), output(tau, "tau", Role::scalars)}, info,
               options, qr_work, [](const Part& part) {
                 return gabbro_batched_geqrf(part.queue, part.views[0], part.views[1], part.info, part.options);
               });
}

gabbro_status gabbro_multi_batched_gels(const gabbro_queue_list* queues, gabbro_op op, const gabbro_batch_view* a,
                                        const gabbro_batch_view* b, gabbro_vector_view info,
                                        const gabbro_batched_options* options) {
  return split("multi_batched_gels", queues, {output(a, "a", Role::matrix), output(b, "b", Role::long_sides)}, info,
               options, qr_work, [&](const Part& part) {
                 return gabbro_batched_gels(part.queue, op, part.views[0], part.views[1], part.info, part.options);
               });
}
