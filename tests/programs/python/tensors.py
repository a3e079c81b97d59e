"""What Triton needs in the place of PyTorch: a current context, and objects with a `dtype` and a `data_ptr()`."""

import numpy as np
from cuda.bindings import driver

driver.cuInit(0)
driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])


class Tensor:
    def __init__(self, values):
        self.dtype, self.shape = values.dtype, values.shape
        self.address = driver.cuMemAlloc(values.nbytes)[1]
        driver.cuMemcpyHtoD(self.address, np.ascontiguousarray(values), values.nbytes)

    def data_ptr(self):
        return int(self.address)

    def numpy(self):
        values = np.empty(self.shape, self.dtype)
        driver.cuMemcpyDtoH(values, self.address, values.nbytes)
        return values
