#include "smoke/recorder.hpp"

#include <string_view>

#include "api/boundary.hpp"
#include "runtime/choice.hpp"

namespace gabbro::test {
namespace {

std::string title(const impl::KernelFamily& family, std::string_view kernel) {
  return impl::text(family.name, "::", kernel);
}

class Recorder final : public impl::Stream {
 public:
  Recorder(std::unique_ptr<Stream> real, Launches& launches) : real_(std::move(real)), launches_(&launches) {}

  void launch(const impl::Launch& launch) override {
    Index& most = (*launches_)[title(*launch.id.family, launch.id.name)];
    most = std::max(most, launch.grid.groups);
    real_->launch(launch);
  }

  void upload(const void* from, gabbro_address to, Index bytes) override { real_->upload(from, to, bytes); }
  void download(gabbro_address from, void* to, Index bytes) override { real_->download(from, to, bytes); }
  void copy(gabbro_address from, gabbro_address to, Index bytes) override { real_->copy(from, to, bytes); }
  void zero(gabbro_address to, Index bytes) override { real_->zero(to, bytes); }
  void finish() override { real_->finish(); }
  Index resident_groups(const impl::KernelId& kernel, const impl::Grid& shape) override {
    return real_->resident_groups(kernel, shape);
  }
  std::unique_ptr<impl::Marker> record() override { return real_->record(); }
  void wait(const impl::Marker& marker) override { real_->wait(marker); }
  [[nodiscard]] void* native() const override { return real_->native(); }

 private:
  std::unique_ptr<Stream> real_;
  Launches* launches_;
};

}  // namespace

Launches portable_kernels() {
  constexpr std::string_view opening = "\nKERNEL(";
  Launches kernels;
  for (const impl::KernelFamily* family : impl::portable_families()) {
    std::string_view rest(reinterpret_cast<const char*>(family->opencl_source.data()), family->opencl_source.size());
    for (std::size_t at = rest.find(opening); at != std::string_view::npos; at = rest.find(opening)) {
      rest.remove_prefix(at + opening.size());
      kernels[title(*family, rest.substr(0, rest.find(',')))] = 0;
    }
  }
  return kernels;
}

Index shared_bytes(const Queue& queue) { return queue.handle()->traits().shared_bytes; }

Index threads_in_group(const Queue& queue) { return queue.handle()->traits().group_size; }

Queue recording_queue(Launches& launches) {
  impl::AdoptedStream opened = impl::open_stream({.device = "opencl"}).opened;
  const std::unique_ptr<gabbro_queue, decltype(&gabbro_queue_release)> queue(
      new gabbro_queue(opened.device, std::make_unique<Recorder>(std::move(opened.stream), launches)),
      gabbro_queue_release);
  return Queue::share(queue.get());
}

}  // namespace gabbro::test
