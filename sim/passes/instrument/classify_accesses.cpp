// The memory model gives a volatile, a ticket and the read before a compare-and-swap their meaning by what the kernel
// does with the value. docs/detection.md has the rules.
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "passes/instrument/value_flow.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"

namespace simgpu::sim {
namespace {

using llvm::Instruction;
using llvm::Value;
using Slice = ValueFlow::Slice;
using Swap = llvm::AtomicCmpXchgInst;
using Update = llvm::AtomicRMWInst;

bool is_invariant(const Value* value, const llvm::Loop& loop, unsigned depth = 12) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction)) return true;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
  const bool is_steady =
      load != nullptr ? load->isSimple() : only_computes(*instruction) || is_call_of(value, primitive::access);
  return depth != 0 && is_steady && llvm::all_of(instruction->operands(), [&](const Value* operand) {
           return is_invariant(operand, loop, depth - 1);
         });
}

/// Whether each work-item that makes the update leaves a trace by which a later one can tell that it is the last.
bool counts_in(const Update& update) {
  constexpr std::array counting{Update::Add, Update::Sub, Update::Or, Update::Xor, Update::UIncWrap, Update::UDecWrap};
  return llvm::is_contained(counting, update.getOperation()) &&
         !llvm::PatternMatch::match(update.getValOperand(), llvm::PatternMatch::m_Zero());
}

/// Whether the value is moved to a place in its word that the kernel computes.
bool is_placed_by_shift(const Value* value, unsigned depth = 3) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || depth == 0 || !only_computes(*instruction)) return false;
  if (instruction->getOpcode() == Instruction::Shl && !llvm::isa<llvm::Constant>(instruction->getOperand(1)))
    return true;
  return llvm::any_of(instruction->operands(),
                      [&](const Value* operand) { return is_placed_by_shift(operand, depth - 1); });
}

bool keeps_other_bytes(const Update& update) {
  if (llvm::is_contained({Update::And, Update::Or, Update::Xor}, update.getOperation())) return true;
  return llvm::is_contained({Update::Add, Update::Sub}, update.getOperation()) &&
         is_placed_by_shift(update.getValOperand());
}

bool leaves_word(const Instruction& read) {
  if (const auto* swap = llvm::dyn_cast<Swap>(&read)) return swap->getCompareOperand() == swap->getNewValOperand();
  const auto* update = llvm::dyn_cast<Update>(&read);
  if (update == nullptr) return true;
  constexpr std::array keep_with_zero{Update::Add, Update::Sub, Update::Or, Update::Xor, Update::FAdd, Update::UMax};
  const auto* operand = llvm::dyn_cast<llvm::Constant>(update->getValOperand());
  return operand != nullptr && operand->isZeroValue() && llvm::is_contained(keep_with_zero, update->getOperation());
}

bool resets_word(const Instruction& read) {
  const auto* update = llvm::dyn_cast<Update>(&read);
  return update != nullptr && update->getOperation() == Update::Xchg &&
         llvm::isa<llvm::Constant>(update->getValOperand());
}

bool can_miss(const Mark& mark, const Instruction& read) {
  const auto* swap = llvm::dyn_cast<Swap>(&read);
  const llvm::Type* type = swap != nullptr ? swap->getCompareOperand()->getType() : read.getType();
  return mark.has(is_atomic | is_flag) && !mark.has(is_unused) && leaves_word(read) &&
         (type->isIntOrPtrTy() || type->isFloatingPointTy()) &&
         llvm::cast<llvm::ConstantInt>(mark.size())->getZExtValue() <= sizeof(std::uint64_t);
}

class Classifier {
 public:
  Classifier(const Unit& unit, llvm::Function& function)
      : unit_(unit),
        marks_(marks_in(function)),
        numbers_(function, ValueNumbers::Loads::always),
        flow_(unit, function, numbers_),
        dominators_(function),
        loops_(dominators_) {
    for (llvm::BasicBlock& block : function) {
      if (is_users_choice(*block.getTerminator())) tested_.insert(block.getTerminator());
    }
    tested_ = flow_.sources_of(std::move(tested_));
    for (Instruction* instruction : tested_) {
      const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(instruction);
      if (comparison != nullptr ? comparison->isEquality() : llvm::isa<llvm::SwitchInst>(instruction))
        compared_.insert(instruction);
    }
    compared_ = flow_.sources_of(std::move(compared_));
  }

  void run() {
    for (const Mark mark : marks_) {
      if (auto* swap = mark.access<Swap>()) find_seeds(mark, *swap);
    }
    std::vector<Mark> reads;
    for (const Mark mark : marks_) {
      auto* access = mark.access<Instruction>();
      if (access != nullptr && mark.has(is_atomic | is_volatile) && mark.kind() != AccessKind::write &&
          spaces_of(unit_, mark.pointer()) != 0) {
        mark.add(traits_of_read(mark, *access));
        reads.push_back(mark);
      }
    }
    for (const Mark mark : reads) {
      if (is_fetch(mark, *mark.access<Instruction>())) mark.add(fetches);
      if (unit_.checks.race && can_miss(mark, *mark.access<Instruction>()) && follows_strong_access(mark))
        mark.add(may_miss);
      if (mark.has(is_flag) && mark.has(polls)) find_tie_breakers(mark);
    }
  }

 private:
  [[nodiscard]] bool has_same_address(const Mark& a, const Mark& b) const {
    return numbers_.leader_of(a.call()) == numbers_.leader_of(b.call());
  }

  [[nodiscard]] bool has_same_root(const Mark& a, const Mark& b) const {
    const auto root_of = [&](const Mark& mark) {
      return numbers_.leader_of(llvm::getUnderlyingObject(mark.pointer(), 0));
    };
    return root_of(a) == root_of(b);
  }

  /// The innermost loop whose end the read decides.
  const llvm::Loop* loop_ended_by(Instruction& read) {
    const llvm::Loop* loop = loops_.getLoopFor(read.getParent());
    while (loop != nullptr && !flow_.deciding(*loop).contains(&read)) loop = loop->getParentLoop();
    return loop;
  }

  /// Whether the value goes back, perhaps changed, to where it came from. That is an update, however it is tested.
  [[nodiscard]] bool is_stored_back(const Mark& mark, Instruction& load) const {
    const bool is_local = spaces_of(unit_, mark.pointer()) == fences_local;
    return llvm::any_of(flow_.uses_of(&load), [&](Instruction* user) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      const auto target = store != nullptr && store->isVolatile() ? mark_of(store->getPointerOperand()) : std::nullopt;
      return target && (has_same_address(mark, *target) || (is_local && has_same_root(mark, *target)));
    });
  }

  unsigned traits_of_read(const Mark& mark, Instruction& read) {
    const auto* update = llvm::dyn_cast<Update>(&read);
    unsigned traits = update != nullptr && keeps_other_bytes(*update) ? merges : 0;
    if (!tested_.contains(&read)) return traits | (mark.has(is_atomic) && read.use_empty() ? is_unused : 0);
    const llvm::Loop* loop = loop_ended_by(read);
    retrying_.insert(loop);
    const bool repeats = loop != nullptr && is_invariant(mark.pointer(), *loop);
    if (!mark.has(is_atomic)) {
      if (mark.has(seeds_swap) || (!repeats && is_stored_back(mark, read))) return traits;
      traits |= is_flag;
    }
    traits |= is_tested | (repeats ? polls : 0);
    if (repeats || compared_.contains(&read) || llvm::isa<llvm::LoadInst>(read)) traits |= is_awaited;
    if (!repeats && update != nullptr && counts_in(*update)) traits |= is_ticket;
    const auto* swap = llvm::dyn_cast<Swap>(&read);
    if (repeats && swap != nullptr && llvm::isa<llvm::ConstantInt>(swap->getCompareOperand()) &&
        swap->getCompareOperand() != swap->getNewValOperand()) {
      traits |= takes_lock;
    }
    return traits;
  }

  /// Whether the value reaches more than branches and compare-and-swaps. Once it is merged with what the swap has
  /// found, or within the loop that retries, it is only a guess.
  [[nodiscard]] bool is_data(Instruction& load, const Slice& merged, const llvm::Loop* retries) const {
    return llvm::any_of(flow_.uses_of(&load, merged), [&](const Instruction* user) {
      const bool is_harmless = user == &load || only_computes(*user) || user->isTerminator() ||
                               flow_.passes_through(user) || llvm::isa<llvm::PHINode, llvm::LoadInst, Swap>(user);
      return !is_harmless && (retries == nullptr || !retries->contains(user));
    });
  }

  /// A stale value costs only time in a loop that tries again, as a bound that prunes work, or if it spares or seeds an
  /// update of the same word.
  [[nodiscard]] bool is_fetch(const Mark& mark, Instruction& read) const {
    if (!mark.has(is_atomic | is_flag) || mark.has(is_unused) || !(leaves_word(read) || resets_word(read)))
      return false;
    for (const llvm::Loop* loop = loops_.getLoopFor(read.getParent()); loop != nullptr; loop = loop->getParentLoop()) {
      if (retrying_.contains(loop)) return false;
    }
    const bool is_only_tested = !is_data(read, {}, nullptr);
    if (is_only_tested && !compared_.contains(&read)) return false;
    return llvm::none_of(marks_, [&](const Mark& update) {
      return update.kind() == AccessKind::update && has_same_address(mark, update) &&
             dominators_.dominates(&read, update.call()) && (update.has(compares) || is_only_tested);
    });
  }

  /// A work-item's first atomic or flag cannot pass another, so it misses nothing.
  [[nodiscard]] bool follows_strong_access(const Mark& read) const {
    return unit_.functions().size() != 1 || llvm::any_of(marks_, [&](const Mark& other) {
             return other.has(is_atomic | is_volatile) &&
                    llvm::isPotentiallyReachable(other.call()->getNextNode(), read.call(), nullptr, &dominators_,
                                                 &loops_);
           });
  }

  /// A work-item that stores to a flag and then waits for it to change counts on others' stores, as in Peterson's lock.
  void find_tie_breakers(const Mark& poll) {
    const llvm::Loop* loop = loop_ended_by(*poll.access<Instruction>());
    for (const Mark store : marks_) {
      if (store.kind() == AccessKind::write && store.has(is_volatile) && has_same_address(store, poll) &&
          !loop->contains(store.call()) && dominators_.dominates(store.call(), poll.call()))
        store.add(is_atomic);
    }
  }

  void find_seeds(const Mark& mark, Swap& swap) {
    Slice guesses;
    if (auto* expected = llvm::dyn_cast<Instruction>(swap.getCompareOperand())) guesses.insert(expected);
    guesses = flow_.sources_of(std::move(guesses));
    if (guesses.contains(&swap)) mark.add(merges);
    Slice merged = flow_.uses_of(&swap);
    merged.remove_if([](const Instruction* user) { return !llvm::isa<llvm::PHINode>(user); });
    const llvm::Loop* retries = loop_ended_by(swap);
    for (const Mark seed : marks_) {
      auto* load = seed.access<llvm::LoadInst>();
      if (load == nullptr) continue;
      const bool is_guess = guesses.contains(load) && has_same_root(seed, mark);
      if (is_guess) mark.add(merges);
      // A volatile that is tested before a lock is tried stays a flag.
      const bool is_first_look = load->isSimple() && has_same_address(seed, mark) && dominators_.dominates(load, &swap);
      if ((is_guess || is_first_look) && !load->isAtomic() && !is_data(*load, merged, retries))
        seed.add(seeds_swap | (is_guess ? merges : 0));
    }
  }

  const Unit& unit_;
  std::vector<Mark> marks_;
  ValueNumbers numbers_;
  ValueFlow flow_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  Slice tested_, compared_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> retrying_;  // those whose ends an atomic or a flag decides
};

}  // namespace

void classify_accesses(Unit& unit) {
  if (!unit.checked || unit.speculates()) return;
  std::vector<Mark> strong;
  for (llvm::Function* function : unit.functions()) {
    const std::size_t before = strong.size();
    llvm::copy_if(marks_in(*function), std::back_inserter(strong),
                  [](const Mark& mark) { return mark.has(is_atomic | is_volatile); });
    if (strong.size() != before) Classifier(unit, *function).run();
  }
  std::uint32_t watched = 0;
  for (const Mark& mark : strong) {
    if (mark.kind() != AccessKind::write && mark.has(is_atomic | is_flag) && !mark.has(is_unused))
      watched |= spaces_of(unit, mark.pointer());
  }
  for (const Mark& mark : strong) {
    if (mark.kind() == AccessKind::write && !mark.has(is_atomic) && (spaces_of(unit, mark.pointer()) & watched) != 0)
      mark.add(is_flag);
  }
}

}  // namespace simgpu::sim
