# A build step: writes OUTPUT, the C++ source that holds one kernel family's OpenCL text and CUDA image as bytes.
# Takes NAME, ROOT, OUTPUT, and PORTABLE and IMAGE, each of which may be empty.

# The text of a file under ROOT, with the files that it includes in their places.
function(flatten file result)
  set_property(GLOBAL APPEND PROPERTY files_read ${ROOT}/${file})
  file(READ ${ROOT}/${file} text)
  string(REGEX MATCHALL "#include \"[^\"]+\"" directives "${text}")
  foreach(directive IN LISTS directives)
    string(REGEX REPLACE "#include \"([^\"]+)\"" "\\1" included "${directive}")
    flatten(${included} included_text)
    string(REPLACE "${directive}" "${included_text}" text "${text}")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Byte arrays, because MSVC limits the length of a string literal.
function(define_bytes variable hex)
  set(span "{}")
  if(hex)
    string(REPEAT "." 64 one_line)
    string(REGEX REPLACE "(${one_line})" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
    set(arrays "${arrays}alignas(16) static const unsigned char ${variable}[] = {\n${bytes}};\n" PARENT_SCOPE)
    set(span ${variable})
  endif()
  set(${variable}_span ${span} PARENT_SCOPE)
endfunction()

set(arrays "")
set(source_hex "")
set(image_hex "")
if(PORTABLE)
  flatten(runtime/kernel/opencl_prelude.cl prelude)
  flatten(${PORTABLE} kernels)
  string(HEX "${prelude}\n${kernels}" source_hex)
endif()
if(IMAGE)
  file(READ ${IMAGE} image_hex HEX)
endif()
define_bytes(source "${source_hex}")
define_bytes(image "${image_hex}")

file(WRITE ${OUTPUT}
     "#include \"runtime/kernel_family.hpp\"\nnamespace gabbro::impl {\n${arrays}"
     "extern const KernelFamily ${NAME}_family;\n"
     "constinit const KernelFamily ${NAME}_family{\"${NAME}\", ${source_span}, ${image_span}};\n}\n")

get_property(dependencies GLOBAL PROPERTY files_read)
list(PREPEND dependencies ${OUTPUT}: ${CMAKE_CURRENT_LIST_FILE})
list(TRANSFORM dependencies REPLACE " " "\\\\ ")
list(JOIN dependencies " " rule)
file(WRITE ${OUTPUT}.d "${rule}\n")
