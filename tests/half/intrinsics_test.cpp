// Holds the conversions of the host and of every device to CUDA's intrinsics, bit for bit. It needs a real card, and
// takes the fat binary of intrinsics.cu as its argument.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <gabbro/device.hpp>
#include <gabbro/half.hpp>
#include <iostream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "half/findings.hpp"
#include "support/cuda_driver.hpp"

namespace gabbro::test {
namespace {

constexpr int skipped = 77;
constexpr Index group_size = 256;

// Every pattern of a number's leading bits, each with the endings that decide a rounding, and one at random.
template <class Source, class Bits>
std::vector<Source> hard_numbers(int leading_bits) {
  const int rest = 8 * static_cast<int>(sizeof(Bits)) - leading_bits;
  const Bits ones = (Bits{1} << rest) - 1;
  std::mt19937_64 rng(20261225);
  std::vector<Source> numbers;
  for (Bits lead = 0; lead < Bits{1} << leading_bits; ++lead) {
    for (const Bits ending : {Bits{0}, Bits{1}, ones, static_cast<Bits>(rng() & ones)}) {
      numbers.push_back(std::bit_cast<Source>(static_cast<Bits>(lead << rest | ending)));
    }
  }
  return numbers;
}

class Judge {
 public:
  Judge(std::string image, int ordinal)
      : image_(std::move(image)),
        stream_(ordinal),
        card_(Queue::adopt_cuda(stream_.get(), ordinal)),
        findings_(card_, sizeof(Findings) / 8) {
    CU(cuModuleLoadData, &module_, image_.data());
  }

  template <class T>
  void all_floats() {
    constexpr Index length = Index{1} << 26;
    auto floats = Vector<float>::uninitialized(card_, length);
    auto ours = Vector<T>::uninitialized(card_, length);
    for (Index first = 0; first < Index{1} << 32; first += length) {
      launch("count_up", length, static_cast<std::uint32_t>(first), floats.data().raw());
      for (int mode = 0; mode < 4; ++mode) {
        convert(card_, floats, ours, static_cast<Rounding>(mode));
        compare("from_float", floats, ours, mode);
      }
    }
    report(name_of<T>() + " from all floats in 4 modes, on " + card_.device().id);
  }

  // On the host and on each device.
  template <class From, class To>
  void sample(const char* kernel, const std::vector<From>& numbers, int modes, const std::string& what) {
    const Vector<From> inputs(card_, numbers);
    std::vector<To> ours(numbers.size());
    const auto on = [&](const std::string& place, const auto& conversion) {
      for (int mode = 0; mode < modes; ++mode) {
        std::ranges::fill(ours, To{});
        conversion(static_cast<Rounding>(mode));
        compare(kernel, inputs, Vector<To>(card_, ours), mode);
      }
      report(what + ", on " + place);
    };
    on("the host", [&]([[maybe_unused]] Rounding rounding) {
      if constexpr (sizeof(To) == 2) {
        std::ranges::transform(numbers, ours.begin(), [&](From x) { return To(x, rounding); });
      } else {
        std::ranges::copy(numbers, ours.begin());
      }
    });
    for (const Queue& queue : queues_) {
      auto results = Vector<To>::uninitialized(queue, inputs.size());
      const auto in_place = [&](Rounding rounding) {
        if constexpr (sizeof(To) == 2) {
          convert(queue, numbers, results, rounding);
        } else {
          convert(queue, Vector<From>(queue, numbers), results);
        }
        copy(queue, results, ours);
      };
      on(queue.device().id, in_place);
    }
  }

  void add_device(const std::string& id) { queues_.emplace_back(id); }
  [[nodiscard]] bool agreed() const { return agreed_; }

  template <class T>
  static std::string name_of() {
    return std::is_same_v<T, Half> ? "half" : "bfloat16";
  }

 private:
  template <class... Arguments>
  void launch(const char* name, Index n, Arguments... arguments) {
    CUfunction kernel = nullptr;
    CU(cuModuleGetFunction, &kernel, module_, name);
    std::array<void*, 1 + sizeof...(arguments)> places{&n, static_cast<void*>(&arguments)...};
    CU(cuLaunchKernel, kernel, static_cast<unsigned>((n + group_size - 1) / group_size), 1, 1, group_size, 1, 1, 0,
       stream_.get(), places.data(), nullptr);
  }

  template <class From, class To>
  void compare(const char* kernel, const Vector<From>& inputs, const Vector<To>& ours, int mode) {
    const int bfloat = std::is_same_v<From, BFloat16> || std::is_same_v<To, BFloat16> ? 1 : 0;
    launch(kernel, inputs.size(), inputs.data().raw(), ours.data().raw(), bfloat, mode, findings_.data().raw());
    groups_ += (inputs.size() + group_size - 1) / group_size;
    compared_ += inputs.size();
  }

  void report(const std::string& what) {
    Findings found{};
    std::memcpy(&found, findings_.to_host().data(), sizeof found);
    if (found.groups != static_cast<unsigned long long>(groups_)) throw std::runtime_error("a comparison did not run");
    std::cout << what << ": " << found.mismatches << " of " << compared_ << " differ" << std::hex;
    for (unsigned k = 0; k < Findings::most_examples && k < found.mismatches; ++k) {
      const auto& [input, ours, theirs] = found.examples[k];
      std::cout << "; " << input << " gives " << ours << ", not " << theirs;
    }
    std::cout << std::dec << '\n' << std::flush;
    agreed_ = agreed_ && found.mismatches == 0;
    blas::fill(card_, 0, findings_);
    groups_ = compared_ = 0;
  }

  std::string image_;  // The driver may load a kernel only when it is asked for.
  OwnStream stream_;
  Queue card_;
  Vector<Index> findings_;
  CUmodule module_ = nullptr;
  std::vector<Queue> queues_;
  Index groups_ = 0;
  Index compared_ = 0;
  bool agreed_ = true;
};

template <class T>
void judge_type(Judge& judge, int major_version) {
  const std::string name = Judge::name_of<T>();
  std::vector<T> patterns;
  patterns.reserve(0x10000);
  for (int bits = 0; bits < 0x10000; ++bits) patterns.push_back(T::from_bits(static_cast<std::uint16_t>(bits)));
  judge.sample<T, float>("to_float", patterns, 1, "every " + name + " to float");
  judge.all_floats<T>();
  judge.sample<float, T>("from_float", hard_numbers<float, std::uint32_t>(20), 4, name + " from hard floats");

  // A directed mode is judged by way of float, where CUDA forgets a NaN's sign and payload. So does its code for
  // bfloat16 on cards without an instruction for it.
  std::vector<double> doubles = hard_numbers<double, std::uint64_t>(23);
  std::erase_if(doubles, [](double x) {
    const auto exponent = static_cast<int>(std::bit_cast<std::uint64_t>(x) >> 52U & 0x7ffU);
    return std::abs(exponent - 1023) > 160 && exponent > 0 && exponent < 2046;
  });
  const auto tail = std::ranges::partition(doubles, [](double x) { return !std::isnan(x); });
  const std::vector<double> nans(tail.begin(), tail.end());
  doubles.erase(tail.begin(), tail.end());
  judge.sample<double, T>("from_double", doubles, 4, name + " from hard doubles");
  if (std::is_same_v<T, Half> || major_version >= 9) {
    judge.sample<double, T>("from_double", nans, 1, name + " from NaN doubles");
  } else {
    std::cout << name << " from NaN doubles is skipped before compute capability 9.0\n";
  }
}

int run(const char* path) {
  const std::vector<DeviceInfo> all = devices();
  const auto card =
      std::ranges::find_if(all, [](const auto& one) { return one.backend == Backend::cuda && one.unusable.empty(); });
  if (card == all.end() || !variable("GABBRO_CUDA_DRIVER").empty()) {
    std::cout << "Skipped: there is no real CUDA card\n";
    return skipped;
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::string("cannot read ") + path);
  const int ordinal = std::stoi(card->id.substr(card->id.find(':') + 1));
  Judge judge({std::istreambuf_iterator<char>(file), {}}, ordinal);
  CUdevice handle = 0;
  int major_version = 0;
  CU(cuDeviceGet, &handle, ordinal);
  CU(cuDeviceGetAttribute, &major_version, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle);
  for (const DeviceInfo& device : all) {
    if (device.unusable.empty()) judge.add_device(device.id);
  }
  judge_type<Half>(judge, major_version);
  judge_type<BFloat16>(judge, major_version);
  return judge.agreed() ? 0 : 1;
}

}  // namespace
}  // namespace gabbro::test

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("give the path of intrinsics.fatbin");
    return gabbro::test::run(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << "gabbro-half-intrinsics: " << error.what() << '\n';
    return 1;
  }
}
