CUDA_HOME ?= /usr/local/cuda
NVCC ?= $(CUDA_HOME)/bin/nvcc

reverse: test.cu
	$(NVCC) $< -o $@
