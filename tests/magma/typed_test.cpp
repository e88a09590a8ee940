// Every routine that has a precision, in all four.
#include <magma_cvbatched.h>
#include <magma_dvbatched.h>
#include <magma_svbatched.h>
#include <magma_zvbatched.h>
#include <magmasparse.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "magma/support.hpp"

#define GABBRO_PRECISION GABBRO_X(precision_, )
#define GABBRO_EACH "magma/typed/all.hpp"
#include <gabbro_magma/each_precision.h>
