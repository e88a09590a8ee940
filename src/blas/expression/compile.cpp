#include "blas/expression/compile.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace gabbro::impl::expression {
namespace {

int kept_values(const Program& program) {
  int count = 0;
  for (const Step& step : program) {
    if (step.opcode == op_keep) count = std::max(count, step.source.level + 1);
  }
  return count;
}

// The part that keeps more values goes first, so that the whole keeps the fewest.
Program joined(Opcode opcode, const Part& a, const Part& b) {
  const bool a_first = b.is_operand() || (!a.is_operand() && kept_values(a.program) >= kept_values(b.program));
  const Part& second = a_first ? b : a;
  Program program = (a_first ? a : b).program;
  Step last{.opcode = opcode, .real = !is_complex_type(a.type) && !is_complex_type(b.type)};
  if (second.is_operand()) {
    last.source = second.program.front().source;
    last.swapped = !a_first;
  } else {
    last.source = {.kind = Source::Kind::kept, .level = kept_values(second.program)};
    last.swapped = a_first;
    program.push_back({.opcode = op_keep, .source = last.source});
    program.insert(program.end(), second.program.begin(), second.program.end());
  }
  program.push_back(last);
  return program;
}

}  // namespace

Part Part::of(const Source& source) {
  return {.program = {{.source = source}},
          .type = source.view.type,
          .size = source.kind == Source::Kind::vector ? source.view.size : any_size};
}

Part temporary(Queue& queue, gabbro_type type, Index size) {
  const Index count = size == any_size ? 1 : size;
  Allocation memory = queue.allocate(count, Index{is_double_type(type) ? 8 : 4} * (is_complex_type(type) ? 2 : 1));
  Part part = Part::of({.kind = size == any_size ? Source::Kind::scalar : Source::Kind::vector,
                        .view = {type, memory.address(), count, 1}});
  part.temporaries.push_back(std::move(memory));
  return part;
}

Part computed(Queue& queue, const Part& part, gabbro_type type) {
  Part value = temporary(queue, type, part.size);
  interpret(queue, part.program, value.view());
  return value;
}

Part apply(Queue& queue, Opcode opcode, gabbro_type type, Part a) {
  const Step step{.opcode = opcode, .real = !is_complex_type(a.type)};
  a.program.push_back(step);
  if (!fits(queue, a.program, type)) {
    a.program.pop_back();
    a = computed(queue, a, a.type);
    a.program.push_back(step);
  }
  a.type = type;
  return a;
}

Part apply(Queue& queue, Opcode opcode, gabbro_type type, Part a, Part b) {
  Program program = joined(opcode, a, b);
  while (!(a.is_operand() && b.is_operand()) && !fits(queue, program, type)) {
    Part& longer = a.program.size() >= b.program.size() ? a : b;
    longer = computed(queue, longer, longer.type);
    program = joined(opcode, a, b);
  }
  std::ranges::move(b.temporaries, std::back_inserter(a.temporaries));
  return {std::move(program), type, std::max(a.size, b.size), std::move(a.temporaries)};
}

}  // namespace gabbro::impl::expression
