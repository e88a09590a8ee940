// The sparse routines, in every precision.
#include <magmasparse.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "magma/support.hpp"

#define GABBRO_EACH "magma/typed/sparse.hpp"
#include <gabbro_magma/each_precision.h>
