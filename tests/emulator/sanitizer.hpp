// Defines GABBRO_ADDRESS_SANITIZER, and declares the sanitizer's interface, in a build that has it.
#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define GABBRO_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GABBRO_ADDRESS_SANITIZER
#endif
#endif

#ifdef GABBRO_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif
