#pragma once

#include <memory>

#include "core/backend.hpp"
#include "cuda/staging.hpp"

namespace simgpu::cuda {

/// With `owned`, the queue destroys the stream when it goes.
std::shared_ptr<backend::Queue> make_queue(Context context, Staging& staging, Stream stream, bool owned);

}  // namespace simgpu::cuda
