/// Random sequences of operations on buffers at several locations, against plain arrays on the host.
#pragma once

#include <simgpu/sim.hpp>

#include <algorithm>
#include <map>
#include <optional>

#include "support/require.hpp"

namespace simgpu::test {

using Triple = std::array<std::size_t, 3>;  // width, height, depth

template <class Visit>
void for_each_cell(const Triple& extent, const Visit& visit) {
  for (std::size_t z = 0; z < extent[2]; ++z) {
    for (std::size_t y = 0; y < extent[1]; ++y) {
      for (std::size_t x = 0; x < extent[0]; ++x) visit(Triple{x, y, z});
    }
  }
}

inline Triple plus(const Triple& a, const Triple& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

/// Twelve bytes, which no driver fills by itself.
struct Wide {
  int a, b, c;
  Wide(int value = 0) : a(value), b(~value), c(value / 2) {}
  bool operator==(const Wide&) const = default;
};

inline constexpr const char* model_kernel = R"(
  kernel void set(global uchar* cells, ulong pitch, ulong slice_pitch, global const uchar* cell, uint bytes) {
    global uchar* own = cells + get_global_id(2) * slice_pitch + get_global_id(1) * pitch + get_global_id(0) * bytes;
    for (uint i = 0; i < bytes; ++i) own[i] = cell[i];
  })";

template <class T, std::size_t Rank>
class Trial {
 public:
  /// `random` makes every choice. The kernel is `model_kernel`'s, on the first location.
  Trial(std::function<unsigned()> random, std::vector<Location> locations, Kernel kernel)
      : random_(std::move(random)), locations_(std::move(locations)), kernel_(std::move(kernel)) {
    for (Entry& entry : entries_) remake(entry);
  }

  /// Throws `std::logic_error` if a buffer differs from its model.
  void step() {
    using Operation = void (Trial::*)(Entry&);
    constexpr std::array<Operation, 15> operations{&Trial::remake, &Trial::resize, &Trial::resize,   &Trial::reserve,
                                                   &Trial::shrink, &Trial::assign, &Trial::exchange, &Trial::fill,
                                                   &Trial::store,  &Trial::copy,   &Trial::copy,     &Trial::copy,
                                                   &Trial::map,    &Trial::launch, &Trial::refuse};
    (this->*operations.at(below(operations.size())))(any_entry());
    for (const Entry& entry : entries_) SIMGPU_REQUIRE(agrees(entry));
  }

  /// A step in which one of the device's calls may fail. Each buffer must then be as it was or as it would have been.
  void step_with_failure(const sim::Controls& controls) {
    std::vector<Model> before(entries_.begin(), entries_.end());
    const std::uint64_t failures = controls.injected_failures();
    controls.fail_anything({.after = below(4)});
    try {
      step();
    } catch (const Error&) {
      if (controls.injected_failures() == failures) throw;
    }
    controls.fail_anything({.times = 0});
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (!agrees(entries_.at(i))) static_cast<Model&>(entries_.at(i)) = before.at(i);
      SIMGPU_REQUIRE(agrees(entries_.at(i)));
    }
  }

 private:
  struct Model {
    Triple extent{}, capacity{};
    std::map<Triple, T> cells;  // those that are initialised
  };
  struct Entry : Model {
    Buffer<T, Rank> buffer;
  };
  struct Part {
    Triple origin{}, extent{};
  };

  static Extent<Rank> extent_of(const Triple& axes) { return detail::to_extent<Rank>(axes); }
  static Offset<Rank> offset_of(const Triple& axes) { return std::bit_cast<Offset<Rank>>(extent_of(axes)); }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  T any_value() { return static_cast<T>(static_cast<int>(random_() % 1000)); }
  Entry& any_entry() { return entries_.at(below(entries_.size())); }

  Triple any_extent() {
    Triple extent{1, 1, 1};
    for (std::size_t axis = 0; axis < Rank; ++axis)
      extent.at(axis) = below(16) == 0 ? 0 : 1 + below(axis == 0 ? 40 : 6);
    return extent;
  }

  Part any_part(const Triple& whole, const Triple& limit) {
    Part part{.extent = {1, 1, 1}};
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      const std::size_t most = std::min(whole.at(axis), limit.at(axis));
      part.extent.at(axis) = below(3) == 0 ? most : below(most + 1);
    }
    return placed(whole, part.extent);
  }

  Part placed(const Triple& whole, const Triple& extent) {
    Part part{.extent = extent};
    for (std::size_t axis = 0; axis < Rank; ++axis) part.origin.at(axis) = below(whole.at(axis) - extent.at(axis) + 1);
    return part;
  }

  /// By way of a view that runs to the edge.
  static View<T, Rank> view_of(Entry& entry, const Part& part) {
    return entry.buffer.view(offset_of(part.origin)).view({}, extent_of(part.extent));
  }

  /// A new queue of the buffer's device, some of the time.
  std::optional<Queue> any_queue(const Entry& entry) {
    const Location location = entry.buffer.location();
    return location.is_host() || below(2) == 0 ? std::nullopt : std::optional(location.device().make_queue());
  }

  static void set(Entry& entry, const Part& part, const T& value) {
    for_each_cell(part.extent, [&](const Triple& at) { entry.cells[plus(part.origin, at)] = value; });
  }

  void remake(Entry& entry) {
    const Triple extent = any_extent();
    const Location location = locations_.at(below(locations_.size()));
    const T value = any_value();
    entry = {{extent, extent, {}}, Buffer<T, Rank>(location, extent_of(extent), value)};
    set(entry, {{}, extent}, value);
  }

  void resize(Entry& entry) {
    const Triple extent = any_extent();
    const auto value = below(4) == 0 ? std::nullopt : std::optional(any_value());
    const Triple before = entry.capacity;
    const void* address = entry.buffer.data();
    if (value) {
      entry.buffer.resize(extent_of(extent), *value);
    } else {
      entry.buffer.resize(extent_of(extent));
    }
    std::map<Triple, T> cells;
    for_each_cell(extent, [&](const Triple& at) {
      const bool is_old = std::ranges::equal(at, entry.extent, std::less());
      if (is_old && entry.cells.contains(at)) cells[at] = entry.cells[at];
      if (!is_old && value) cells[at] = *value;
    });
    entry.cells = cells;
    entry.extent = extent;
    std::ranges::transform(before, extent, entry.capacity.begin(), std::ranges::max);
    if (entry.capacity == before) SIMGPU_REQUIRE(address == entry.buffer.data());
  }

  void reserve(Entry& entry) {
    const Triple capacity = any_extent();
    entry.buffer.reserve(extent_of(capacity));
    std::ranges::transform(entry.capacity, capacity, entry.capacity.begin(), std::ranges::max);
  }

  void shrink(Entry& entry) {
    if (below(4) == 0) {
      entry.buffer.clear();
      std::fill_n(entry.extent.begin(), Rank, 0);
      entry.cells.clear();
    } else {
      entry.buffer.shrink_to_fit();
      entry.capacity = entry.extent;
    }
  }

  static std::map<Triple, T> cells_of(const Entry& entry, const Part& part) {
    std::map<Triple, T> cells;
    for_each_cell(part.extent, [&](const Triple& at) {
      if (const auto cell = entry.cells.find(plus(part.origin, at)); cell != entry.cells.end())
        cells[at] = cell->second;
    });
    return cells;
  }

  void assign(Entry& entry) {
    Entry& source = any_entry();
    const Part part = any_part(source.extent, source.extent);
    if (below(2) == 0) {
      entry.buffer = view_of(source, part);
    } else {
      entry.buffer = view_of(source, part).to(locations_.at(below(locations_.size())));
    }
    entry.cells = cells_of(source, part);
    entry.extent = entry.capacity = part.extent;
  }

  void exchange(Entry& entry) { std::swap(entry, any_entry()); }

  void fill(Entry& entry) {
    const Part part = any_part(entry.extent, entry.extent);
    const T value = any_value();
    if (const auto queue = any_queue(entry)) {
      view_of(entry, part).fill(*queue, value).wait();
    } else {
      view_of(entry, part).fill(value);
    }
    set(entry, part, value);
  }

  void store(Entry& entry) {
    const Part part = any_part(entry.extent, entry.extent);
    std::vector<T> values;
    for_each_cell(part.extent,
                  [&](const Triple& at) { values.push_back(entry.cells[plus(part.origin, at)] = any_value()); });
    std::vector<T> loaded(values.size());
    if (const auto queue = any_queue(entry)) {
      view_of(entry, part).store(*queue, std::vector(values));
      try {
        view_of(entry, part).load(*queue, loaded).wait();
      } catch (const Error&) {
        queue->wait();  // for the store
        throw;
      }
    } else {
      view_of(entry, part).store(values);
      view_of(entry, part).load(loaded);
    }
    SIMGPU_REQUIRE(loaded == values);
  }

  void copy(Entry& entry) {
    Entry& source = below(2) == 0 ? entry : any_entry();
    const Part from = any_part(source.extent, entry.extent);
    const Part to = placed(entry.extent, from.extent);
    if (const auto queue = any_queue(below(2) == 0 ? entry : source)) {
      view_of(source, from).copy_to(*queue, view_of(entry, to)).wait();
    } else {
      view_of(entry, to).copy_from(view_of(source, from));
    }
    const std::map<Triple, T> cells = cells_of(source, from);
    for_each_cell(to.extent, [&](const Triple& at) { entry.cells.erase(plus(to.origin, at)); });
    for (const auto& [at, value] : cells) entry.cells[plus(to.origin, at)] = value;
  }

  void map(Entry& entry) {
    const Part part = any_part(entry.extent, entry.extent);
    const auto mapping = view_of(entry, part).map();
    for_each_cell(part.extent, [&](const Triple& at) {
      if (below(2) == 0) return;
      T* cell = nullptr;
      if constexpr (Rank == 1) cell = &mapping(at[0]);
      if constexpr (Rank == 2) cell = &mapping(at[1], at[0]);
      if constexpr (Rank == 3) cell = &mapping(at[2], at[1], at[0]);
      const auto known = entry.cells.find(plus(part.origin, at));
      if (known != entry.cells.end()) SIMGPU_REQUIRE(*cell == known->second);
      *cell = entry.cells[plus(part.origin, at)] = any_value();
    });
  }

  void launch(Entry& entry) {
    if (entry.buffer.location() != locations_.front()) return;
    const Part part = any_part(entry.extent, entry.extent);
    const T value = any_value();
    std::size_t pitch = 0;
    std::size_t slice_pitch = 0;
    if constexpr (Rank >= 2) pitch = entry.buffer.pitch_bytes();
    if constexpr (Rank == 3) slice_pitch = entry.buffer.slice_pitch_bytes();
    kernel_.launch({.global = {part.extent[0], part.extent[1], part.extent[2]}, .local = 1}, view_of(entry, part),
                   pitch, slice_pitch, Var<T>(locations_.front(), value), unsigned{sizeof(T)});
    locations_.front().device().wait();
    set(entry, part, value);
  }

  static bool fails_with(Errc code, const std::function<void()>& work) try {
    work();
    return false;
  } catch (const Error& error) {
    return error.code() == code;
  }

  void refuse(Entry& entry) {
    auto& buffer = entry.buffer;
    const auto too_wide = extent_of(plus(entry.extent, {1, 0, 0}));
    SIMGPU_REQUIRE(fails_with(Errc::size_mismatch, [&] { buffer.store(std::vector<T>(buffer.size() + 1)); }));
    SIMGPU_REQUIRE(fails_with(Errc::invalid_argument, [&] { static_cast<void>(buffer.view({}, too_wide)); }));
    SIMGPU_REQUIRE(fails_with(Errc::out_of_memory, [&] { buffer.resize(extent_of({SIZE_MAX / 2, 3, 3})); }));
  }

  static bool agrees(const Entry& entry) {
    if (detail::to_axes(entry.buffer.extent(), 1) != entry.extent ||
        detail::to_axes(entry.buffer.capacity(), 1) != entry.capacity)
      return false;
    const std::vector<T> cells = entry.buffer.to_vector();
    const auto [width, height, depth] = entry.extent;
    const auto is_right = [&, w = width, h = height](const auto& cell) {
      return cells[(cell.first[2] * h + cell.first[1]) * w + cell.first[0]] == cell.second;
    };
    return cells.size() == width * height * depth && std::ranges::all_of(entry.cells, is_right);
  }

  std::function<unsigned()> random_;
  std::vector<Location> locations_;
  Kernel kernel_;
  std::array<Entry, 3> entries_;
};

}  // namespace simgpu::test
