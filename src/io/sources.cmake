gabbro_sources(
  io/convert.cpp io/csr_builder.cpp io/file.cpp io/generate.cpp io/gzip.cpp io/host_array.cpp io/lines.cpp
  io/market_body.cpp io/market_header.cpp io/market_read.cpp io/output_file.cpp io/parallel.cpp io/read.cpp
  io/progress.cpp io/source.cpp io/words.cpp io/write.cpp
  io/entries.cpp io/formats.cpp io/fortran.cpp io/harwell_boeing.cpp io/npy.cpp io/npz.cpp io/table.cpp io/table_layout.cpp
  io/table_doubts.cpp io/tar.cpp io/threads.cpp io/write_numpy.cpp io/write_text.cpp io/zip.cpp
  io/problems/elasticity.cpp io/problems/finite_volumes.cpp io/problems/power_law.cpp io/problems/stencil.cpp
  api/io.cpp api/read_distributed.cpp)
target_link_libraries(gabbro_objects PUBLIC gabbro_zlib)
include(${CMAKE_CURRENT_LIST_DIR}/options/sources.cmake)

# libc++ has no from_chars for double, and libstdc++ a slow one before version 12.
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_CXX_STANDARD 20)
  check_cxx_source_compiles([[
    #include <charconv>
    #if !defined(__cpp_lib_to_chars) || (defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 12)
    #error
    #endif
    int main(int, char** words) { double x = 0; return std::from_chars(*words, *words + 1, x).ptr == *words; }]]
    GABBRO_HAVE_FROM_CHARS)
endblock()
if(NOT GABBRO_HAVE_FROM_CHARS)
  gabbro_header_library(
    FastFloat 3.9 FastFloat::fast_float https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.2.tar.gz
    e14a33089712b681d74d94e2a11362643bd7d769ae8f7e7caefe955f57f7eacd)
  target_link_libraries(gabbro_objects PRIVATE FastFloat::fast_float)
  target_compile_definitions(gabbro_objects PRIVATE GABBRO_USE_FAST_FLOAT)
endif()
