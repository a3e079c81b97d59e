#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"

namespace simgpu::compiler {
namespace {

constexpr llvm::StringLiteral digits = "0123456789";
/// What one call of a GPU's `vprintf` takes.
constexpr std::size_t max_values = 32;

/// Rewrites one call. `vprintf` takes its values in a struct, promoted as C promotes a variadic call's.
class Rewriter {
 public:
  explicit Rewriter(llvm::CallInst* call) : call_(call), builder_(call) {}

  void run() {
    llvm::Value* format = call_->getArgOperand(0);
    if (llvm::StringRef text; llvm::getConstantStringInfo(format, text)) format = constant(expand(text));
    while (next_ < call_->arg_size()) add_value(call_->getArgOperand(next_++), true);
    replace(call_, builder_.CreateAShr(print(format), 31));  // OpenCL returns 0 or -1
  }

 private:
  llvm::Value* constant(const std::string& text) { return builder_.CreateGlobalString(text, "format", global_space); }

  /// Prints the values gathered so far.
  llvm::Value* print(llvm::Value* format) {
    llvm::Type* pointer = builder_.getPtrTy();
    const auto vprintf = call_->getModule()->getOrInsertFunction("vprintf", builder_.getInt32Ty(), pointer, pointer);
    llvm::Value* count = builder_.CreateCall(vprintf, {builder_.CreateAddrSpaceCast(format, pointer), pack()});
    values_.clear();
    return count;
  }

  static llvm::StringRef take(llvm::StringRef& text, llvm::StringRef characters) {
    const llvm::StringRef taken = text.take_while([&](char c) { return characters.contains(c); });
    text = text.drop_front(taken.size());
    return taken;
  }

  [[nodiscard]] std::size_t values_for_next_conversion() const {
    if (next_ == call_->arg_size()) return 0;
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(call_->getArgOperand(next_)->getType());
    return vector != nullptr ? vector->getNumElements() : 1;
  }

  std::string expand(llvm::StringRef text) {
    std::string format;
    while (true) {
      const llvm::StringRef plain = text.take_until([](char c) { return c == '%'; });
      format += plain;
      text = text.drop_front(plain.size());
      if (!text.consume_front("%")) return format;
      if (values_.size() + values_for_next_conversion() > max_values) print(constant(std::exchange(format, {})));
      format += text.consume_front("%") ? "%%" : expand_conversion(text);
    }
  }

  std::string expand_conversion(llvm::StringRef& text) {
    const std::string start = "%" + take(text, "-+ #.0123456789*").str();
    if (text.consume_front("v")) take(text, digits);
    const llvm::StringRef length = take(text, "hlzjt");
    const llvm::StringRef letter = text.take_front();
    text = text.drop_front(letter.size());
    for (auto stars = llvm::count(start, '*'); stars > 0 && next_ < call_->arg_size(); --stars) {
      add_value(call_->getArgOperand(next_++), true);
    }
    if (next_ == call_->arg_size()) return start + letter.str();

    llvm::Value* value = call_->getArgOperand(next_++);
    llvm::Type* type = value->getType();
    if (type->isIntegerTy() && (length == "h" || length == "hh")) {
      value = builder_.CreateTrunc(value, length == "h" ? builder_.getInt16Ty() : builder_.getInt8Ty());
    }
    const std::size_t before = values_.size();
    add_value(value, letter == "d" || letter == "i");
    const std::string one = start + (type->isIntOrIntVectorTy(64) ? "ll" : "") + letter.str();
    std::string all = one;
    for (std::size_t lane = before + 1; lane < values_.size(); ++lane) all += "," + one;
    return all;
  }

  void add_value(llvm::Value* value, bool is_signed) {
    llvm::Type* type = value->getType();
    if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
      for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
        add_value(builder_.CreateExtractElement(value, lane), is_signed);
      }
    } else if (type->isFloatingPointTy()) {
      values_.push_back(builder_.CreateFPExt(value, builder_.getDoubleTy()));
    } else if (type->isPointerTy()) {
      values_.push_back(builder_.CreateAddrSpaceCast(value, builder_.getPtrTy()));
    } else {
      const bool narrow = type->getScalarSizeInBits() < 32;
      values_.push_back(narrow ? builder_.CreateIntCast(value, builder_.getInt32Ty(), is_signed) : value);
    }
  }

  llvm::Value* pack() {
    if (values_.empty()) return llvm::ConstantPointerNull::get(builder_.getPtrTy());
    std::vector<llvm::Type*> types;
    types.reserve(values_.size());
    for (const llvm::Value* value : values_) types.push_back(value->getType());
    auto* type = llvm::StructType::get(call_->getContext(), types);
    llvm::Value* block = llvm::IRBuilder<>(&call_->getFunction()->front().front()).CreateAlloca(type);
    for (unsigned i = 0; i < values_.size(); ++i)
      builder_.CreateStore(values_[i], builder_.CreateStructGEP(type, block, i));
    return block;
  }

  llvm::CallInst* call_;
  llvm::IRBuilder<> builder_;
  unsigned next_ = 1;
  std::vector<llvm::Value*> values_;
};

}  // namespace

void lower_opencl_printf(llvm::Module& module) {
  for (llvm::CallInst* call : calls_of(module, "printf")) {
    if (call->getCalledFunction()->isDeclaration()) Rewriter(call).run();
  }
}

}  // namespace simgpu::compiler
