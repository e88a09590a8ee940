// Processes that work on one problem together. ranks.h describes each call, and gabbro/mpi.hpp makes them.
#pragma once

#include <gabbro/ranks.h>

#include <exception>
#include <gabbro/queue.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace gabbro {

using RanksCounters = gabbro_ranks_counters;

// A shared handle.
class Ranks {
 public:
  using Handle = detail::Handle<gabbro_ranks, gabbro_ranks_retain, gabbro_ranks_release>;

  // Wraps ranks that the C API made. Handle::share(pointer) is one more reference to them.
  explicit Ranks(Handle handle) : handle_(std::move(handle)) {
    detail::check(gabbro_ranks_describe(handle_.get(), &info_));
  }

  [[nodiscard]] gabbro_ranks* handle() const { return handle_.get(); }
  [[nodiscard]] int rank() const { return info_.rank; }
  [[nodiscard]] int count() const { return info_.count; }
  [[nodiscard]] int node_rank() const { return info_.node_rank; }
  [[nodiscard]] int node_count() const { return info_.node_count; }
  [[nodiscard]] bool gpu_aware() const { return info_.gpu_aware != 0; }

  [[nodiscard]] RanksCounters counters() const {
    auto counters = detail::sized<RanksCounters>();
    detail::check(gabbro_ranks_get_counters(handle(), &counters));
    return counters;
  }

  // Collective. A new queue, on the GPU that this rank's place on its machine gives it.
  [[nodiscard]] Queue make_queue(const std::string& device = {}, const QueueOptions& options = {}) const {
    auto c_options = detail::sized<gabbro_queue_options>();
    c_options.single_precision = options.single_precision ? 1 : 0;
    c_options.threads = options.threads;
    detail::Handle<gabbro_queue, gabbro_queue_retain, gabbro_queue_release> made;
    detail::check(gabbro_ranks_create_queue(handle(), device.c_str(), &c_options, made.out()));
    return Queue::share(made.get());
  }

  // Collective. Returns body(). If that throws on any rank, every rank throws an Error with that message.
  template <class Body>
  auto together(Body body) const {  // NOLINT(modernize-use-nodiscard): the body may return nothing
    if constexpr (std::is_void_v<std::invoke_result_t<Body&>>) {
      run(body);
    } else {
      std::optional<std::invoke_result_t<Body&>> result;
      auto keep = [&] { result.emplace(body()); };
      run(keep);
      return std::move(*result);
    }
  }

 private:
  template <class Body>
  void run(Body& body) const {
    struct Call {
      Body& body;
      std::string message{};
    } call{body};
    const auto enter = [](void* user, const char** message) noexcept -> gabbro_status {
      Call& self = *static_cast<Call*>(user);
      try {
        self.body();
        return GABBRO_OK;
      } catch (const std::exception& exception) {
        self.message = exception.what();
        *message = self.message.c_str();
        const auto* const error = dynamic_cast<const Error*>(&exception);
        return error != nullptr ? static_cast<gabbro_status>(error->status()) : GABBRO_CALLBACK_FAILED;
      } catch (...) {
        *message = "an unknown exception was raised";
        return GABBRO_CALLBACK_FAILED;
      }
    };
    detail::check(gabbro_ranks_together(handle(), enter, &call));
  }

  Handle handle_;
  gabbro_ranks_info info_ = detail::sized<gabbro_ranks_info>();
};

}  // namespace gabbro
