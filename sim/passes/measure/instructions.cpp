// Each access is cut into pieces that its alignment allows. Pieces at fixed distances from one another form a chain,
// until something comes between that they could not be moved past. Those of a chain that fill an aligned 16, 8, 4 or 2
// bytes are then one instruction. In global memory only the types tell the alignment. In local memory the compiler
// lays the arrays out itself, so it also knows what follows from the index.
#include "passes/measure/instructions.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>
#include <map>
#include <set>

#include "passes/measure/gpu_spaces.hpp"

namespace simgpu::sim {
namespace {

constexpr unsigned widest = 16;
/// A load of 16 bytes is worth making for three of its words.
constexpr unsigned least_wanted_of_widest = 12;
constexpr std::size_t most_open_chains = 64;

struct Piece {
  GpuInstruction instruction;
  std::int64_t place;  ///< From the start of its chain.
  unsigned alignment;
};

struct Chain {
  const llvm::SCEV* start;
  llvm::MemoryLocation location;
  GpuSpace space;
  bool is_store;
  std::vector<Piece> pieces{};
};

/// The texture units serve these, and keep counts of their own.
bool samples_texture(const llvm::Instruction& access) {
  const llvm::DILocation* at = access.getDebugLoc();
  return at != nullptr && at->getFilename().ends_with("simgpu/textures.h");
}

class Joiner {
 public:
  Joiner(const Unit& unit, llvm::ScalarEvolution& evolution, llvm::AAResults& aliases)
      : unit_(unit), evolution_(evolution), aliases_(aliases) {}

  std::vector<GpuInstruction> run(llvm::BasicBlock& block) {
    for (llvm::Instruction& each : block) {
      if (samples_texture(each)) continue;
      if (auto* block_access = llvm::dyn_cast<llvm::MemIntrinsic>(&each)) {
        const std::uint64_t bytes = llvm::cast<llvm::ConstantInt>(block_access->getLength())->getZExtValue();
        if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&each))
          add(each, copy->getRawSource(), bytes, copy->getSourceAlign().valueOrOne(), false);
        add(each, block_access->getRawDest(), bytes, block_access->getDestAlign().valueOrOne(), true);
      } else if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&each)) {
        add(each, pointer, each.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&each)),
            llvm::getLoadStoreAlignment(&each), llvm::isa<llvm::StoreInst>(each));
      } else if (each.mayWriteToMemory() && !llvm::isa<llvm::IntrinsicInst>(each)) {
        close_if([](const Chain&) { return true; });
      }
    }
    close_if([](const Chain&) { return true; });
    return std::move(done_);
  }

 private:
  [[nodiscard]] const llvm::SCEVConstant* distance(const Chain& chain, const llvm::SCEV* address) const {
    if (chain.start->getType() != address->getType()) return nullptr;
    return llvm::dyn_cast<llvm::SCEVConstant>(evolution_.getMinusSCEV(address, chain.start));
  }

  void add(llvm::Instruction& access, llvm::Value* pointer, std::uint64_t bytes, llvm::Align alignment, bool is_store) {
    const GpuSpace space = gpu_space_of(unit_, pointer);
    if (space == GpuSpace::other) return;
    const llvm::SCEV* address = evolution_.getSCEV(pointer);
    const auto location = llvm::MemoryLocation::getBeforeOrAfter(pointer, access.getAAMetadata());
    const bool stands_alone = access.isVolatile() || access.isAtomic();
    const auto is_own = [&](const Chain& chain) {
      return chain.is_store == is_store && distance(chain, address) != nullptr;
    };
    // To the compiler that joins them, all of local memory is one array.
    close_if([&](const Chain& chain) {
      const bool may_overlap =
          (space == GpuSpace::local && chain.space == GpuSpace::local) || !aliases_.isNoAlias(chain.location, location);
      return stands_alone || ((is_store || chain.is_store) && may_overlap && !is_own(chain));
    });
    if (open_.size() == most_open_chains) close_if([&](const Chain& chain) { return !is_own(chain); });
    const auto found = std::ranges::find_if(open_, is_own);
    Chain& chain = found != open_.end() ? *found : open_.emplace_back(Chain{address, location, space, is_store});
    const std::int64_t place = distance(chain, address)->getAPInt().getSExtValue();
    for (std::int64_t done = 0; static_cast<std::uint64_t>(done) < bytes;) {
      const auto aligned =
          static_cast<unsigned>(std::min<std::uint64_t>(llvm::commonAlignment(alignment, done).value(), widest));
      const auto size = static_cast<unsigned>(std::min<std::uint64_t>(aligned, std::bit_floor(bytes - done)));
      chain.pieces.push_back({{&access, pointer, done, size, is_store}, place + done, aligned});
      done += size;
    }
    if (stands_alone) close_if([](const Chain&) { return true; });
  }

  template <class Test>
  void close_if(const Test& test) {
    std::erase_if(open_, [&](Chain& chain) {
      if (!test(chain)) return false;
      join(chain);
      return true;
    });
  }

  /// The greatest alignment that is known of some place in the chain, and that place.
  [[nodiscard]] std::pair<unsigned, std::int64_t> anchor_of(const Chain& chain) const {
    const Piece& best = *std::ranges::max_element(chain.pieces, {}, &Piece::alignment);
    if (chain.space != GpuSpace::local || chain.pieces.size() == 1) return {best.alignment, best.place};
    const llvm::SCEV* offset = evolution_.removePointerBase(chain.start);
    const bool has_known_base = llvm::isa<llvm::GlobalVariable>(
        llvm::cast<llvm::SCEVUnknown>(evolution_.getPointerBase(chain.start))->getValue()->stripPointerCasts());
    for (unsigned alignment = widest; has_known_base && alignment > best.alignment; alignment /= 2) {
      for (std::int64_t place = 0; place < alignment; ++place) {
        const llvm::SCEV* there = evolution_.getAddExpr(offset, evolution_.getConstant(offset->getType(), place));
        if (evolution_.getMinTrailingZeros(there) >= llvm::Log2_32(alignment)) return {alignment, place};
      }
    }
    return {best.alignment, best.place};
  }

  void join(Chain& chain) {
    if (chain.pieces.empty()) return;
    const auto [alignment, anchor] = anchor_of(chain);
    for (unsigned width = alignment; width > 1; width /= 2) {
      const auto start_of = [&, anchor = anchor](const Piece& piece) {
        return piece.place - ((piece.place - anchor) & (width - 1));
      };
      std::map<std::int64_t, std::uint32_t> wanted;  // a bit for each byte, by the start
      for (const Piece& piece : chain.pieces)
        wanted[start_of(piece)] |= ((1U << piece.instruction.bytes) - 1) << (piece.place - start_of(piece));
      const int least = static_cast<int>(width == widest && !chain.is_store ? least_wanted_of_widest : width);
      std::set<std::int64_t> made;
      std::erase_if(chain.pieces, [&](const Piece& piece) {
        const std::int64_t start = start_of(piece);
        if (std::popcount(wanted[start]) < least) return false;
        if (!made.insert(start).second) return true;
        done_.push_back(piece.instruction);
        done_.back().offset += start - piece.place;
        done_.back().bytes = width;
        return true;
      });
    }
    for (const Piece& piece : chain.pieces) done_.push_back(piece.instruction);
  }

  const Unit& unit_;
  llvm::ScalarEvolution& evolution_;
  llvm::AAResults& aliases_;
  std::vector<Chain> open_;
  std::vector<GpuInstruction> done_;
};

}  // namespace

std::vector<GpuInstruction> gpu_instructions_in(const Unit& unit, llvm::BasicBlock& block,
                                                llvm::ScalarEvolution& evolution, llvm::AAResults& aliases) {
  return Joiner(unit, evolution, aliases).run(block);
}

}  // namespace simgpu::sim
