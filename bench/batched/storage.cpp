#include "batched/storage.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numbers>
#include <random>

namespace gabbro::bench {
namespace {

constexpr Index pool_period = 1'299'709;

Numbers random_numbers(const Workload& work) {
  std::mt19937_64 engine(1);
  const double scale = work.complex() ? 1 / std::numbers::sqrt2 : 1;
  const auto next = [&] {
    const double value = scale * (((static_cast<double>(engine() >> 12) + 0.5) * 0x1p-51) - 1);
    return work.single() ? double{static_cast<float>(value)} : value;
  };
  Numbers numbers(pool_period);
  for (auto& number : numbers) number = {next(), work.complex() ? next() : 0};
  return numbers;
}

template <class T>
Numbers download_as(const Queue& queue, Words words) {
  const VectorView<const T> elements(Pointer<const T>(words.data().address()), words.size() * 4 / Index{sizeof(T)});
  const std::vector<T> host = to_host(queue, elements);
  return {host.begin(), host.end()};
}

template <class R>
void pack_as(const Numbers& numbers, bool complex, std::int32_t* words) {
  for (const auto& number : numbers) {
    const R parts[] = {static_cast<R>(number.real()), static_cast<R>(number.imag())};
    const std::size_t bytes = complex ? sizeof(parts) : sizeof(R);
    std::memcpy(words, parts, bytes);
    words += bytes / 4;
  }
}

}  // namespace

void repeat(const Queue& queue, Words words, Index period) {
  for (Index done = period; done < words.size(); done *= 2) {
    const Index length = std::min(done, words.size() - done);
    copy(queue, words.slice(0, length), words.slice(done, length));
  }
}

Numbers download(const Queue& queue, const Workload& work, Words words) {
  if (!work.complex()) return work.single() ? download_as<float>(queue, words) : download_as<double>(queue, words);
  if (work.single()) return download_as<std::complex<float>>(queue, words);
  return download_as<std::complex<double>>(queue, words);
}

std::vector<std::int32_t> pack(const Workload& work, const Numbers& numbers) {
  std::vector<std::int32_t> words(numbers.size() * work.element_bytes() / 4);
  (work.single() ? pack_as<float> : pack_as<double>)(numbers, work.complex(), words.data());
  return words;
}

RandomPool::RandomPool(const Queue& queue, const Workload& work)
    : host_(random_numbers(work)), device_(queue, pack(work, host_)) {}

Numbers RandomPool::read(Index first, Index count) const {
  Numbers numbers;
  numbers.reserve(count);
  for (Index from = first % pool_period; std::ssize(numbers) < count; from = 0) {
    const Index length = std::min<Index>(count - std::ssize(numbers), pool_period - from);
    numbers.insert(numbers.end(), host_.begin() + from, host_.begin() + from + length);
  }
  return numbers;
}

void RandomPool::fill(Index first, Words words) const {
  const Index period = device_.size();
  const Index from = first % pool_period * (period / pool_period);
  const Index head = std::min(period - from, words.size());
  const Index tail = std::min(from, words.size() - head);
  copy(device_.queue(), device_.view().slice(from, head), words.slice(0, head));
  if (tail > 0) copy(device_.queue(), device_.view().slice(0, tail), words.slice(head, tail));
  repeat(device_.queue(), words, period);
}

const RandomPool& BatchStorage::pool(const Workload& work) {
  return pools_.try_emplace(work.type, queue_, work).first->second;
}

Words BatchStorage::take(Slot slot, Index bytes) {
  const Index words = bytes / 4;
  auto& buffer = buffers_[slot];
  if (!buffer || buffer->size() < words) {
    if (buffer) {
      buffer.reset();
      queue_.trim_pool();
    }
    // Room to grow spares a sweep a new buffer for each order.
    constexpr Index least = Index{1} << 16;
    constexpr Index most_spare = Index{1} << 25;
    const auto rounded = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::max(words, least))));
    buffer = Vector<std::int32_t>::uninitialized(queue_, std::min(rounded, words + most_spare));
  }
  return buffer->view().slice(0, words);
}

}  // namespace gabbro::bench
