# A library whose device code is spread over several files, and its tests.
NVCC ?= nvcc
NVCCFLAGS = -O2 -std=c++17 -gencode arch=compute_90,code=sm_90 -rdc=true -Xcompiler -fPIC,-Wall -MMD -MP
VPATH = $(dir $(firstword $(MAKEFILE_LIST)))

program: polynomial_test.o libpolynomial.a
	$(NVCC) -arch=sm_90 $< -L. -lpolynomial -lgtest -lgtest_main -lcudart -o $@

libpolynomial.a: horner.o polynomial.o
	$(AR) rcs $@ $^

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

%.o: %.cc
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

-include $(wildcard *.d)
