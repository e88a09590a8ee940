// Gives a program's operands their places in the kernel, and launches it.
#include <algorithm>
#include <array>
#include <bit>

#include "blas/expression/program.hpp"
#include "core/scalar.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(interpret);

namespace expression {
namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(interpret, T, i32);
#include "blas/expression/interpret.cl"
};

// On a GPU. More would leave the last groups running alone, and fewer would not pay for a group's set-up.
constexpr Index most_rounds = 8;
constexpr Index program_bytes = Index{program_words} * Index{sizeof(u64)};

bool same(const Source& a, const Source& b) {
  if (a.kind != b.kind || a.view.type != b.view.type) return false;
  // By their bits, which tell 0 from -0.
  if (a.kind == Source::Kind::number) {
    return std::bit_cast<u64>(a.number.real()) == std::bit_cast<u64>(b.number.real()) &&
           std::bit_cast<u64>(a.number.imag()) == std::bit_cast<u64>(b.number.imag());
  }
  return a.view.data.handle == b.view.data.handle && a.view.data.offset == b.view.data.offset &&
         a.view.stride == b.view.stride;
}

int place_in(const std::vector<const Source*>& known, const Source& source) {
  const auto found = std::ranges::find_if(known, [&](const Source* other) { return same(*other, source); });
  return static_cast<int>(found - known.begin());
}

// What a program needs of the kernel.
class Needs {
 public:
  Needs(const Queue& queue, const Program& program, gabbro_type result) : complex_(is_complex_type(result)) {
    for (const Step& step : program) {
      const Source& source = step.source;
      complex_ = complex_ || is_complex_type(source.view.type);
      if (source.kind == Source::Kind::kept) {
        kept_ = std::max(kept_, source.level + 1);
      } else if (source.kind != Source::Kind::none) {
        auto& known = source.kind == Source::Kind::vector ? vectors_ : scalars_;
        if (place_in(known, source) == std::ssize(known)) known.push_back(&source);
      }
    }
    spare_ = std::ranges::any_of(program, [&](const Step& step) { return goes_singly(step); });
    type_ = scalar_type(is_double_type(result), complex_);
    element_bytes_ = Index{is_double_type(result) ? 8 : 4} * (complex_ ? 2 : 1);
    run_length_ = (queue.traits().group_size == 1 ? cpu_run_bytes : thread_run_bytes) / element_bytes_;
  }

  [[nodiscard]] gabbro_type type() const { return type_; }
  [[nodiscard]] const std::vector<const Source*>& vectors() const { return vectors_; }
  [[nodiscard]] const std::vector<const Source*>& scalars() const { return scalars_; }
  [[nodiscard]] Index run_length() const { return run_length_; }
  [[nodiscard]] Index room() const { return (std::ssize(vectors_) + kept_ + (spare_ ? 1 : 0)) * run_length_ + 1; }

  [[nodiscard]] Index shared_bytes(Index team) const {
    return program_bytes + (std::ssize(scalars_) * run_length_ + team * room()) * element_bytes_;
  }

  [[nodiscard]] u64 encode(const Step& step) const {
    const Source& source = step.source;
    int code = step.opcode;
    int operand = 0;
    if (source.kind == Source::Kind::vector) {
      operand = place_in(vectors_, source);
    } else if (source.kind == Source::Kind::kept) {
      operand = static_cast<int>(vectors_.size()) + source.level;
    } else if (source.kind != Source::Kind::none) {
      operand = place_in(scalars_, source);
      code += step_has_scalar;
    }
    if (step.real) code += step_is_real;
    if (step.swapped && step.opcode != op_add && step.opcode != op_multiply) code += step_is_swapped;
    if (goes_singly(step)) code += step_is_singly;
    return static_cast<u64>(code) + (static_cast<u64>(operand) << step_operand_shift);
  }

 private:
  // Real arithmetic in a complex program does, so that an infinity never meets an imaginary zero.
  [[nodiscard]] bool goes_singly(const Step& step) const {
    switch (step.opcode) {
      case op_load:
      case op_keep:
        return false;
      case op_add:
      case op_subtract:
      case op_multiply:
      case op_negate:
        return complex_ && step.real;
      case op_divide:
      case op_abs:
      case op_sqrt:
        return complex_;
      default:
        return true;
    }
  }

  std::vector<const Source*> vectors_;
  std::vector<const Source*> scalars_;
  bool complex_;
  bool spare_ = false;
  int kept_ = 0;
  gabbro_type type_{};
  Index element_bytes_ = 0;
  Index run_length_ = 0;
};

// A bit for each that is real.
i32 real_ones(const std::vector<const Source*>& sources) {
  i32 bits = 0;
  for (std::size_t j = 0; j < sources.size(); ++j) bits |= is_complex_type(sources[j]->view.type) ? 0 : 1 << j;
  return bits;
}

template <class T>
void give_operands(const Program& program, const Needs& needs, typename Kernels<T>::interpret& k) {
  using R = RealOf<T>;
#define GABBRO_PARTS(name) \
  std::array{&k.name##0, &k.name##1, &k.name##2, &k.name##3, &k.name##4, &k.name##5, &k.name##6, &k.name##7}
  for (std::size_t i = 0; i < program.size(); ++i) {
    *GABBRO_PARTS(word)[i / steps_per_word] |= needs.encode(program[i]) << (i % steps_per_word * step_bits);
  }
  for (std::size_t j = 0; j < needs.vectors().size(); ++j) {
    *GABBRO_PARTS(x)[j] = Pointer<const R>(needs.vectors()[j]->view.data);
    *GABBRO_PARTS(stride)[j] = needs.vectors()[j]->view.stride;
  }
  for (std::size_t j = 0; j < needs.scalars().size(); ++j) {
    const Source& source = *needs.scalars()[j];
    *GABBRO_PARTS(c)[j] = make<T>(static_cast<R>(source.number.real()), static_cast<R>(source.number.imag()));
    *GABBRO_PARTS(c_at)[j] = Pointer<const R>(source.view.data);
  }
#undef GABBRO_PARTS
}

}  // namespace

bool fits(const Queue& queue, const Program& program, gabbro_type result) {
  if (std::ssize(program) > Index{program_words} * Index{steps_per_word}) return false;
  const Needs needs(queue, program, result);
  return needs.vectors().size() <= most_program_vectors && needs.scalars().size() <= most_program_scalars &&
         needs.shared_bytes(1) <= queue.traits().shared_bytes;
}

void interpret(Queue& queue, const Program& program, const gabbro_vector_view& result) {
  const Index n = result.size;
  if (n == 0) return;
  const Needs needs(queue, program, result.type);
  const DeviceTraits& traits = queue.traits();
  Index team = traits.group_size;
  while (team > 1 && needs.shared_bytes(team) > traits.shared_bytes) team /= 2;

  const auto parts = [](Index whole, Index part) { return (whole + part - 1) / part; };
  const Index tiles = parts(n, team * needs.run_length());
  const Index rounds = traits.backend == Backend::cpu
                           ? parts(tiles, cpu_groups_for(queue, n))
                           : std::clamp<Index>(tiles / (32 * Index{traits.compute_units}), 1, most_rounds);
  with_scalar_type(needs.type(), "result", [&]<class T>(T /*type*/) {
    typename Kernels<T>::interpret kernel{.n = n,
                                          .rounds = rounds,
                                          .team = static_cast<i32>(team),
                                          .room = static_cast<i32>(needs.room()),
                                          .steps = static_cast<i32>(program.size()),
                                          .vectors = static_cast<i32>(needs.vectors().size()),
                                          .scalars = static_cast<i32>(needs.scalars().size()),
                                          .real_vectors = real_ones(needs.vectors()),
                                          .real_scalars = real_ones(needs.scalars()),
                                          .real_result = is_complex_type(result.type) ? 0 : 1,
                                          .y = Pointer<RealOf<T>>(result.data),
                                          .y_stride = result.stride};
    give_operands<T>(program, needs, kernel);
    launch(queue, {.groups = parts(tiles, rounds), .shared_bytes = needs.shared_bytes(team)}, kernel);
  });
}

}  // namespace expression
}  // namespace gabbro::impl
