#include "inputs.hpp"

#include <fmt/format.h>

#include "npy.hpp"

namespace simgpu::command {

Inputs::Inputs(const Device& device, std::vector<Word> words) {
  for (std::size_t position = 0; position < words.size(); ++position) {
    if (auto* word = std::get_if<BufferWord>(&words[position])) {
      auto buffer =
          Buffer<std::byte>::uninitialized(device, word->size_bytes, {.label = word->label, .flags = word->flags});
      arguments_.emplace_back(buffer);
      buffers_.push_back({position, std::move(*word), std::move(buffer)});
    } else {
      arguments_.push_back(std::get<Argument>(words[position]));
    }
  }
}

void Inputs::restore() {
  for (Entry& entry : buffers_) {
    if (!entry.word.contents.bytes.empty()) entry.buffer.store(entry.word.contents.bytes);
  }
}

void Inputs::start_as_on(const Device& simulator) {
  for (Entry& entry : buffers_)
    entry.buffer.copy_from(Buffer<std::byte>::uninitialized(simulator, entry.buffer.size()));
}

void Inputs::save(const std::filesystem::path& folder) const {
  for (const Entry& entry : buffers_) write_npy(folder / fmt::format("arg{}.npy", entry.position), entry.result());
}

void Inputs::dump() const {
  for (const Entry& entry : buffers_) {
    if (entry.word.dump) entry.word.dump(entry.result());
  }
}

std::vector<Difference> Inputs::differences_from(const Inputs& other) const {
  std::vector<Difference> differences;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    Difference difference = compare(buffers_[i].position, buffers_[i].result(), other.buffers_[i].result());
    if (difference.count != 0) differences.push_back(std::move(difference));
  }
  return differences;
}

}  // namespace simgpu::command
