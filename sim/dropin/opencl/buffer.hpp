#pragma once

#include <list>
#include <optional>

#include "dropin/opencl/image_shape.hpp"
#include "dropin/opencl/queue.hpp"

namespace simgpu::icd {

struct Mapping {
  std::byte* data = nullptr;
  backend::Place place;
  backend::Box box;
  bool writes = false;
  std::shared_ptr<void> mark{};  ///< The simulator's, from the command that maps to the one that unmaps.
};

struct Svm;

/// A memory object: a buffer, a sub-buffer or an image. Shared virtual memory is one that the program has no handle of.
struct Buffer : ObjectOf<Buffer, cl_mem, CL_INVALID_MEM_OBJECT> {
  explicit Buffer(std::shared_ptr<Context> owner) : context(std::move(owner)) {}
  ~Buffer() override;
  [[nodiscard]] std::string description() const override;
  [[nodiscard]] std::string sort() const override;

  /// The object, if it is of the queue's context.
  static std::shared_ptr<Buffer> any_on(const Queue& queue, cl_mem handle);
  /// The same, if it is no image.
  static std::shared_ptr<Buffer> on(const Queue& queue, cl_mem handle);

  /// Gives it memory of its own, or shared virtual memory if `array` is to be used and lies in that.
  void allocate(cl_mem_flags given, std::size_t bytes, void* array);
  /// Makes it a part of `whole`. The flags that are left out are that one's, and none may allow more.
  void take_from(std::shared_ptr<Buffer> whole, cl_mem_flags given, std::size_t offset, std::size_t bytes);

  [[nodiscard]] Buffer& root() { return parent ? parent->root() : *this; }
  /// The one that the program made it from, or null.
  [[nodiscard]] Buffer* associate() const { return parent && !parent->svm ? parent.get() : nullptr; }
  /// Throws unless the range is inside the buffer and not empty.
  [[nodiscard]] backend::Place place(std::size_t offset, std::size_t bytes, backend::Pitches pitches = {}) const;
  /// Throws unless it is an image.
  [[nodiscard]] const ImageShape& shape() const;
  /// Throws unless it is an image that has the region, in texels.
  [[nodiscard]] std::pair<backend::Place, backend::Box> texels(const std::size_t* first,
                                                               const std::size_t* region) const;
  /// Throws unless the flags allow that.
  void check_host_access(bool reads, bool writes) const;
  /// If it was made over shared virtual memory that has been freed since, that is a finding, and throws.
  void check_svm_is_alive();
  /// Its destructor will wait for the step.
  void end_after(std::shared_ptr<Step> step);
  /// A destructor callback, its own or a parent's, tells the program that this command has ended.
  void note_user(const std::shared_ptr<Step>& step);

  std::shared_ptr<Context> context;
  std::shared_ptr<Buffer> parent;
  std::shared_ptr<backend::Memory> memory;
  std::uint64_t id = 0;
  cl_mem_flags flags = 0;
  Properties<cl_mem_properties> properties;
  std::size_t origin = 0;  ///< In `memory`.
  std::size_t size = 0;
  std::byte* host = nullptr;  ///< The program's array, for `CL_MEM_USE_HOST_PTR`.
  std::optional<ImageShape> image;
  std::list<std::shared_ptr<Mapping>> mappings;
  Steps last_users;  ///< What its destructor waits for.

  // Only a root has these.
  std::shared_ptr<std::byte> staging;  ///< What is mapped where there is no `host`.
  std::shared_ptr<Svm> svm;
  std::size_t mapping_count = 0;  ///< With those of its parts.
};

/// Throws `CL_INVALID_VALUE` unless they go together.
MemoryFlags checked_flags(cl_mem_flags flags);
/// Throws unless there is an array exactly where the flags call for one.
void check_host_pointer(cl_mem_flags flags, const void* array);

}  // namespace simgpu::icd
