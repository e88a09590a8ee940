# Embeds kernel families in the library. Each becomes `const KernelFamily <name>_family` in namespace gabbro::impl.
# The global property GABBRO_CUDA_SOURCES lists what nvcc compiles, for the emulator to compile too.

set(GABBRO_KERNEL_DIR ${PROJECT_BINARY_DIR}/kernels)
file(MAKE_DIRECTORY ${GABBRO_KERNEL_DIR})

function(gabbro_embed_family name cuda_source portable_source)
  set(embedded ${GABBRO_KERNEL_DIR}/${name}_family.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFamily.cmake)
  set(image "")
  set_property(GLOBAL APPEND PROPERTY GABBRO_CUDA_SOURCES ${cuda_source})
  if(GABBRO_HAS_CUDA)
    set(image ${GABBRO_KERNEL_DIR}/${name}.fatbin)
    add_custom_command(
      OUTPUT ${image}
      COMMAND ${GABBRO_NVCC} ${GABBRO_NVCC_FLAGS} -MD -MF ${image}.d -MT ${image} -o ${image} ${cuda_source}
      DEPENDS ${cuda_source}
      DEPFILE ${image}.d
      COMMENT "Compiling the CUDA kernels of ${name}"
      VERBATIM)
  endif()
  add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DROOT=${PROJECT_SOURCE_DIR}/src -DPORTABLE=${portable_source}
            -DIMAGE=${image} -DOUTPUT=${embedded} -P ${script}
    DEPENDS ${script} ${image}
    DEPFILE ${embedded}.d
    COMMENT "Embedding the kernels of ${name}"
    VERBATIM)
  target_sources(gabbro_embedded_kernels PRIVATE ${embedded})
endfunction()

# gabbro_portable_kernels(<name> <file under src> [SCALARS | REALS] [INDICES])
# SCALARS compiles it for the four scalar types and REALS for the two real ones, else it is for float. INDICES is for
# both index widths, else for 32 bits.
function(gabbro_portable_kernels name source)
  cmake_parse_arguments(PARSE_ARGV 2 for "SCALARS;REALS;INDICES" "" "")
  set_property(GLOBAL APPEND PROPERTY GABBRO_PORTABLE_FAMILIES ${name})
  set(letters s)
  set(types float)
  set(widths 32)
  if(for_SCALARS)
    list(APPEND letters d c z)
    list(APPEND types double Complex<float> Complex<double>)
  elseif(for_REALS)
    list(APPEND letters d)
    list(APPEND types double)
  endif()
  if(for_INDICES)
    list(APPEND widths 64)
  endif()

  # A .h file holds what host code shares with the kernels, and so must come before any variant's namespace.
  set(path ${PROJECT_SOURCE_DIR}/src/${source})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(STRINGS ${path} shared_headers REGEX "^#include \".*\\.h\"")
  list(JOIN shared_headers "\n" shared_headers)
  set(text "#include \"runtime/kernel/cuda_prelude.cuh\"\n${shared_headers}\n")
  foreach(letter type IN ZIP_LISTS letters types)
    foreach(width IN LISTS widths)
      string(APPEND text
             "namespace gabbro::impl::${name}_${letter}${width} {\n"
             "GABBRO_KERNEL_TYPES(${type}, i${width});\nusing Sum = scalar;\n"
             "#define KERNEL_PREFIX ${name}_${letter}${width}_\n#include \"${source}\"\n#undef KERNEL_PREFIX\n}\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${GABBRO_KERNEL_DIR}/${name}.cu CONTENT "${text}" @ONLY)
  gabbro_embed_family(${name} ${GABBRO_KERNEL_DIR}/${name}.cu ${source})
endfunction()

# gabbro_tuned_kernels(<name> <file under src>)
function(gabbro_tuned_kernels name source)
  gabbro_embed_family(${name} ${PROJECT_SOURCE_DIR}/src/${source} "")
endfunction()
