#include <gabbro/io.h>

#include "api/input_handle.hpp"
#include "io/convert.hpp"
#include "io/parallel.hpp"
#include "io/write.hpp"
#include "io/write_declared.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_write_input(const char* path, const gabbro_input* input, const gabbro_write_options* options) {
  return guarded("write", [&] {
    const std::string name = &not_null(path, "path");
    const HostMatrix& a = not_null(input, "input").matrix;
    const int threads = host_threads(read_struct(options, "options").threads);
    if (write_as_declared(name, a, threads)) return;

    const gabbro::Queue cpu("cpu", {.threads = threads});
    Queue& queue = *cpu.handle();
    const auto write = [&]<class T>(const HostArray<T>& values) {
      if (!a.dense) return write_sparse<T>(queue, name, to_csr<T>(queue, a, false, threads), threads);
      write_dense(queue, name, gabbro::MatrixView<const T>(values.view().data(), a.rows, a.cols), a.cols == 1, threads);
    };
    std::visit(write, a.values);
  });
}
