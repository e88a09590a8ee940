/* Some programs name this part of magma_v2.h. */
#include "magma_v2.h"
