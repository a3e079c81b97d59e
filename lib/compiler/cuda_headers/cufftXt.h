// Programs include this for cuFFT's plain calls too. Its own, for several GPUs and for callbacks, are absent.
#pragma once

#include <cufft.h>
