// The start that the OpenCL programs share.
#pragma once

#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;

static inline cl_command_queue make_queue(cl_queue_properties bits) {
  if (context == NULL) {
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  }
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, bits, 0};
  return clCreateCommandQueueWithProperties(context, device, properties, NULL);
}

// For after `make_queue`.
static inline cl_kernel make_kernel(const char* source, const char* name) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  return clCreateKernel(program, name, NULL);
}
