#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/abi.hpp"
#include "abi/shadow_cell.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/subscripts.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/provenance.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// The region of the pointer that accesses are computed from. It is looked up once, where that pointer is made.
struct View {
  llvm::Value* root = nullptr;  ///< As an integer.
  llvm::Value* base = nullptr;
  llvm::Value* first = nullptr;       ///< The offset of the part that may be accessed.
  llvm::Value* size = nullptr;        ///< Of that part.
  llvm::Value* write_size = nullptr;  ///< For a write, if it may be another.
  llvm::Value* skew = nullptr;        ///< Added to an offset, it has the address's low bits.
  std::uint32_t parameter = 0;        ///< Its `Bounds`, counted from 1, if the root is an argument.
  std::uint64_t variable_bytes = 0;   ///< If the root is a variable of a fixed size.
  llvm::Value* host = nullptr;
  llvm::Value* root_offset = nullptr;
  llvm::Value* shadow_offset = nullptr;
  llvm::Value* race_shadow = nullptr;  ///< Null for memory that is never watched.
  llvm::Value* first_cells = nullptr;  ///< Set for a local array under the race check.
  unsigned cell_shift = 0;
};

/// LLVM cannot follow an address through a change of its space, so that comes before the offsets.
llvm::Value* plain_address(const Mark& mark) {
  Builder builder(mark.call());
  llvm::Value* start = mark.pointer();
  llvm::Value* added = strip_offsets(builder, start);
  return builder.CreatePtrAdd(builder.CreateAddrSpaceCast(start, builder.getPtrTy()), added);
}

class Lowering {
 public:
  Lowering(Unit& unit, llvm::Function& function)
      : unit_(unit), function_(function), layout_(function.getDataLayout()) {}

  void run() {
    for (const Mark mark : marks_in(function_))
      compiler::replace(mark.call(), unit_.checked ? check(mark) : plain_address(mark));
  }

 private:
  const View& view_of(llvm::Value* root) {
    View& view = views_[root];
    if (view.root != nullptr) return view;
    Builder builder(after_root(root, function_));
    llvm::Type* number = builder.getInt64Ty();
    view.root = builder.CreatePtrToInt(root, number);
    llvm::Value* table = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, regions));
    const Variable* variable = variable_of(unit_, root);
    const bool is_variable = variable != nullptr;
    const auto is = [&](Variable::Kind kind) { return is_variable && variable->kind == kind; };
    const bool is_of_cluster = unit_.image.has_clusters && is_variable && variable->is_local();
    const auto parameter = bounds_of(unit_, root);
    llvm::Value* slot = nullptr;
    if (is_variable && !is(Variable::Kind::program) && !is(Variable::Kind::stack) && !is_of_cluster) {
      slot = builder.getInt64(first_launch_slot + unit_.placed.lookup(root));
    } else {
      slot = call_service<Service::slot>(builder, {}, view.root);
    }
    llvm::Value* region = builder.CreatePtrAdd(table, builder.CreateMul(slot, builder.getInt64(sizeof(Region))));

    const bool sized = is_variable && !is(Variable::Kind::dynamic_local) && !is(Variable::Kind::local_argument);
    view.base = is_variable ? view.root : load_fixed(builder, number, region, offsetof(Region, base));
    view.root_offset = is_variable ? builder.getInt64(0) : builder.CreateSub(view.root, view.base);
    view.size = sized ? builder.getInt64(variable->size) : load_fixed(builder, number, region, offsetof(Region, size));
    view.first = builder.getInt64(0);
    view.skew = is_variable ? builder.getInt64(variable->skew) : view.base;
    view.variable_bytes = sized ? variable->size : 0;
    if (parameter) {
      llvm::Value* bounds = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, bounds));
      const std::size_t own = *parameter * sizeof(Bounds);
      view.first = builder.CreateSub(load_fixed(builder, number, bounds, own + offsetof(Bounds, start)), view.base);
      view.size = load_fixed(builder, number, bounds, own + offsetof(Bounds, size));
      view.write_size = load_fixed(builder, number, bounds, own + offsetof(Bounds, write_size));
      view.parameter = *parameter + 1;
    }
    view.host = load_fixed(builder, builder.getPtrTy(), region, offsetof(Region, host));
    if (unit_.checks.propagates_shadows())
      view.shadow_offset = load_fixed(builder, number, region, offsetof(Region, shadow_offset));
    if (!is(Variable::Kind::private_) && !is(Variable::Kind::stack)) {
      view.race_shadow = load_fixed(builder, builder.getPtrTy(), region, offsetof(Region, race_shadow));
    }
    if (unit_.checks.race && is_variable && variable->is_local() && !is_of_cluster) {
      view.first_cells = load_fixed(builder, builder.getPtrTy(), region, offsetof(Region, first_cells));
      view.cell_shift = unit_.image.cell_shift(unit_.placed.lookup(root));
    }

    const bool may_be_private = is_variable ? is(Variable::Kind::private_) : view.parameter == 0;
    if (may_be_private && unit_.image.suspends && unit_.image.private_bytes != 0) {
      llvm::Value* stride = load_fixed(builder, number, region, offsetof(Region, item_stride));
      view.host = builder.CreatePtrAdd(view.host, builder.CreateMul(item_of(builder), stride));
    }
    return view;
  }

  /// One comparison serves for both ends, and for the alignment too when only the root could be wrong.
  llvm::Value* is_wrong(Builder& builder, const Mark& mark, const View& view, llvm::Value* start_offset,
                        llvm::Value* added, llvm::Value* offset) const {
    llvm::Value* size = mark.kind() != AccessKind::read && view.write_size != nullptr ? view.write_size : view.size;
    llvm::Value* limit = builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, size,
                                                       builder.CreateSub(mark.size(), builder.getInt64(1)));
    const auto is_misaligned = [&](llvm::Value* bytes) {
      return builder.CreateIsNotNull(builder.CreateAnd(builder.CreateAdd(bytes, view.skew), mark.alignment() - 1));
    };
    llvm::Value* inside = builder.CreateAdd(added, builder.CreateSub(start_offset, view.first));
    if (llvm::computeKnownBits(added, layout_).countMinTrailingZeros() >= llvm::Log2_32(mark.alignment())) {
      return builder.CreateICmpUGE(inside,
                                   builder.CreateSelect(is_misaligned(start_offset), builder.getInt64(0), limit));
    }
    return builder.CreateOr(builder.CreateICmpUGE(inside, limit), is_misaligned(offset));
  }

  /// Most accesses to local memory join a `ShadowCell::Saturation`, which one comparison tells.
  llvm::Value* needs_runtime(Builder& builder, const Mark& mark, const View& view, llvm::Value* offset) const {
    ShadowCell::Saturation saturation = ShadowCell::unsaturated;
    if (mark.kind() == AccessKind::read && !mark.has(is_atomic | is_asynchronous | is_flag | seeds_swap))
      saturation = ShadowCell::read_shared;
    if (mark.kind() == AccessKind::update && !mark.has(compares | is_tested)) saturation = ShadowCell::update_shared;
    if (view.first_cells == nullptr || saturation == ShadowCell::unsaturated ||
        mark.size() != builder.getInt64(1U << view.cell_shift)) {
      return builder.CreateIsNotNull(view.race_shadow);
    }
    llvm::Type* number = builder.getInt64Ty();
    llvm::Value* cell = builder.CreateLoad(
        number, builder.CreateGEP(number, view.first_cells, builder.CreateLShr(offset, view.cell_shift)), true);
    llvm::Value* earliest = load_fixed(builder, number, context_of(builder), offsetof(Context, last_barrier));
    llvm::Value* lowest =
        builder.CreateAdd(earliest, builder.getInt64(std::uint64_t{saturation} << ShadowCell::saturation_shift));
    return builder.CreateICmpUGE(
        builder.CreateSub(cell, lowest),
        builder.CreateSub(builder.getInt64(std::uint64_t{1} << ShadowCell::saturation_shift), earliest));
  }

  [[nodiscard]] Site site_of(const Mark& mark, const View& view) const {
    Site site{.access = mark.kind(),
              .traits = mark.traits(),
              .order = mark.order(),
              .scope = mark.scope(),
              .spaces = spaces_of(unit_, mark.pointer()),
              .alignment = mark.alignment(),
              .parameter = view.parameter,
              .is_restricted = view.parameter - 1 < unit_.restricted.size() && unit_.restricted[view.parameter - 1]};
    if (mark.has(takes_lock))
      site.unlocked =
          llvm::cast<llvm::ConstantInt>(mark.access<llvm::AtomicCmpXchgInst>()->getCompareOperand())->getLimitedValue();
    return site;
  }

  /// A compare-and-swap that changes nothing is only a read, which has a site of its own.
  void record(Builder& builder, const Mark& mark, const View& view, SiteId site, llvm::Value* offset,
              llvm::Value* host) {
    if (auto* swap = mark.access<llvm::AtomicCmpXchgInst>(); swap != nullptr && unit_.checks.race) {
      llvm::Value* expected = swap->getCompareOperand();
      llvm::Value* found = builder.CreateAlignedLoad(expected->getType(), host, llvm::Align(1));
      llvm::Value* fails = builder.CreateICmpNE(found, expected);
      if ((mark.order() & order_release) == 0)
        fails = builder.CreateOr(fails, builder.CreateICmpEQ(swap->getNewValOperand(), expected));
      llvm::Instruction* failure = nullptr;
      llvm::Instruction* success = nullptr;
      llvm::SplitBlockAndInsertIfThenElse(fails, builder.GetInsertPoint(), &failure, &success);
      Site read = unit_.image.sites[site];
      read.access = AccessKind::read;
      read.traits &= ~takes_lock;
      builder.SetInsertPoint(failure);
      call_service<Service::record_access>(builder, unit_.add_site(*mark.call(), read), view.race_shadow, offset,
                                           mark.size());
      builder.SetInsertPoint(success);
    }
    call_service<Service::record_access>(builder, site, view.race_shadow, offset, mark.size());
  }

  static llvm::Value* index_of(Builder& builder, const Subscript& subscript) {
    return builder.CreateSExtOrTrunc(subscript.index, builder.getInt64Ty());
  }

  static llvm::Value* is_outside(Builder& builder, const Subscript& subscript) {
    return builder.CreateICmpUGE(index_of(builder, subscript), builder.getInt64(subscript.length));
  }

  static llvm::Value* take_slow_path(Builder& builder, const Mark& mark, const View& view, SiteId site,
                                     llvm::Value* offset, llvm::ArrayRef<Subscript> subscripts) {
    llvm::Value* index = builder.getInt64(0);
    llvm::Value* length = builder.getInt64(0);
    for (const Subscript& subscript : subscripts) {
      llvm::Value* is_wrong = is_outside(builder, subscript);
      index = builder.CreateSelect(is_wrong, index_of(builder, subscript), index);
      length = builder.CreateSelect(is_wrong, builder.getInt64(subscript.length), length);
    }
    return call_service<Service::slow_access>(builder, site, builder.CreateAdd(view.base, offset), view.root,
                                              mark.size(), index, length);
  }

  llvm::Value* check(const Mark& mark) {
    Builder builder(mark.call());
    llvm::Value* start = mark.pointer();
    llvm::Value* added = strip_offsets(builder, start);
    llvm::Value* root = root_of(start);
    const View view = view_of(root);
    llvm::Value* start_offset = start == root
                                    ? view.root_offset
                                    : builder.CreateSub(builder.CreatePtrToInt(start, builder.getInt64Ty()), view.base);
    llvm::Value* offset = builder.CreateAdd(added, start_offset);
    llvm::Value* wrong = is_wrong(builder, mark, view, start_offset, added, offset);
    auto subscripts = subscripts_of(mark.pointer());
    llvm::erase_if(subscripts, [&](const Subscript& subscript) { return subscript.bytes == view.variable_bytes; });
    for (const Subscript& subscript : subscripts) wrong = builder.CreateOr(wrong, is_outside(builder, subscript));
    llvm::Value* direct = builder.CreatePtrAdd(view.host, offset);
    Site details = site_of(mark, view);
    // An index of 32 bits, scaled by an element's size, has at least so many.
    constexpr unsigned sign_bits_of_an_index = 22;
    details.stays_near = start == root && llvm::ComputeNumSignBits(added, layout_) >= sign_bits_of_an_index;
    const SiteId site = unit_.add_site(*mark.call(), std::move(details));
    const auto* size = llvm::dyn_cast<llvm::ConstantInt>(mark.size());
    if (size != nullptr && size->getZExtValue() <= longest_sink) {
      unit_.image.widest_access = std::max(unit_.image.widest_access, size->getZExtValue());
    }

    llvm::Instruction* slow = nullptr;
    llvm::Instruction* fast = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(wrong, mark.call(), &slow, &fast,
                                        llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
    if (view.race_shadow != nullptr) {
      builder.SetInsertPoint(fast);
      builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(needs_runtime(builder, mark, view, offset), fast, false));
      record(builder, mark, view, site, offset, direct);
    }
    builder.SetInsertPoint(slow);
    llvm::Value* from_slow_path = take_slow_path(builder, mark, view, site, offset, subscripts);
    const auto either = [&](llvm::Value* usual, llvm::Value* otherwise) {
      llvm::PHINode* phi = Builder(&mark.call()->getParent()->front()).CreatePHI(usual->getType(), 2);
      phi->addIncoming(usual, fast->getParent());
      phi->addIncoming(otherwise, slow->getParent());
      return phi;
    };
    if (view.shadow_offset != nullptr) {
      llvm::Value* place =
          builder.CreatePtrAdd(context_of(builder), builder.getInt64(offsetof(Context, slow_path_shadow_offset)));
      llvm::Value* shadow_offset = either(view.shadow_offset, builder.CreateLoad(builder.getInt64Ty(), place, true));
      for (llvm::User* user : llvm::make_early_inc_range(mark.call()->users())) {
        if (is_call_of(user, primitive::shadow_offset))
          compiler::replace(llvm::cast<llvm::Instruction>(user), shadow_offset);
      }
    }
    return either(direct, from_slow_path);
  }

  Unit& unit_;
  llvm::Function& function_;
  const llvm::DataLayout& layout_;
  llvm::DenseMap<llvm::Value*, View> views_;
};

}  // namespace

void lower_accesses(Unit& unit) {
  for (llvm::Function* function : unit.functions()) Lowering(unit, *function).run();
}

}  // namespace simgpu::sim
