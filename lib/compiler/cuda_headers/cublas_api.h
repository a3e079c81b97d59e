// What the toolkit has in this header, cublas_v2.h has here.
#include <cublas_v2.h>
