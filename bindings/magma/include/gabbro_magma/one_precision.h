/* One round of each_precision.h. */
#include GABBRO_EACH

#undef GABBRO_T
#undef GABBRO_R
#undef GABBRO_COMPLEX
#undef GABBRO_X
#undef GABBRO_HE
#undef GABBRO_UN
#undef GABBRO_RX
#undef GABBRO_XR
