/// Everything that works the same on every backend.
#pragma once

#include <simgpu/argument.hpp>
#include <simgpu/buffer.hpp>
#include <simgpu/device.hpp>
#include <simgpu/error.hpp>
#include <simgpu/finding.hpp>
#include <simgpu/kernel.hpp>
#include <simgpu/launch.hpp>
#include <simgpu/program.hpp>
#include <simgpu/queue.hpp>
#include <simgpu/var.hpp>
