#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Transforms/Utils/Local.h>

#include "abi/texel_format.hpp"
#include "compiler/ir.hpp"
#include "compiler/library/sampling.h"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

using llvm::Value;

std::int64_t constant_field(const TexelFormat& format, std::uint64_t field) {
  const bool is_wide = format.channel_bytes == 2;
  switch (field) {
    case image_texel_bytes: return static_cast<std::int64_t>(format.bytes());
    case image_is_integer: return format.is_integer() ? 1 : 0;
    case image_has_alpha: return format.channels().find_first_of("ai") != std::string_view::npos ? 1 : 0;
    case image_least: return format.least();
    case image_greatest: return format.greatest();
    default: break;
  }
  if (format.kind == TexelFormat::Kind::real) return is_wide ? filter_half : filter_float;
  if (format.is_signed()) return is_wide ? filter_snorm16 : filter_snorm8;
  return is_wide ? filter_unorm16 : filter_unorm8;
}

/// One call of an image's primitive.
class ImageCall {
 public:
  ImageCall(Unit& unit, llvm::CallInst* call) : unit_(unit), call_(call), builder_(call) {
    const auto parameter = parameter_of(unit, call->getArgOperand(0));
    if (!parameter) {
      const SourceLocation at = unit.frames_of(*call).front();
      fail(Errc::unsupported, "{}:{}: kernel {} has an image that is not one of its parameters", at.file, at.line,
           unit.signature.name);
    }
    parameter_ = *parameter;
    if (parameter_ < unit.formats.size()) format_ = unit.formats[parameter_];
  }

  Value* field() {
    const std::uint64_t which = llvm::cast<llvm::ConstantInt>(call_->getArgOperand(1))->getZExtValue();
    if (which >= image_texel_bytes) return builder_.getInt64(constant_field(format_, which));
    Value* arguments = call_named(builder_, primitive::arguments, builder_.getPtrTy(), {});
    return load_fixed(builder_, builder_.getInt64Ty(), arguments,
                      unit_.image.argument_offsets[parameter_] + offsetof(ImageArgument, fields) + 8 * which);
  }

  Value* read() {
    Value* texel = builder_.CreateAlignedLoad(texel_type(), address(), llvm::Align(format_.bytes()));
    std::uint32_t one = format_.is_integer() ? 1 : static_cast<std::uint32_t>(format_.greatest());
    if (format_.kind == TexelFormat::Kind::real) one = std::bit_cast<std::uint32_t>(1.0F);
    Value* raw = llvm::ConstantDataVector::get(builder_.getContext(), std::array<std::uint32_t, 4>{0, 0, 0, one});
    for (const auto [index, channel] : llvm::enumerate(format_.channels())) {
      Value* value = builder_.CreateExtractElement(texel, index);
      value = format_.kind == TexelFormat::Kind::real
                  ? builder_.CreateBitCast(builder_.CreateFPExt(value, builder_.getFloatTy()), builder_.getInt32Ty())
                  : builder_.CreateIntCast(value, builder_.getInt32Ty(), format_.is_signed());
      for (std::size_t lane = 0; lane < 4; ++lane) {
        if (lane == format_.lane_of(index) || channel == 'i' || (channel == 'l' && lane != 3))
          raw = builder_.CreateInsertElement(raw, value, lane);
      }
    }
    return raw;
  }

  void write() {
    llvm::Type* channel_type = texel_type()->getElementType();
    Value* texel = llvm::Constant::getNullValue(texel_type());
    for (std::size_t index = 0; index < format_.channels().size(); ++index) {
      Value* value = builder_.CreateExtractElement(call_->getArgOperand(2), format_.lane_of(index));
      value = format_.kind == TexelFormat::Kind::real
                  ? builder_.CreateFPTrunc(builder_.CreateBitCast(value, builder_.getFloatTy()), channel_type)
                  : builder_.CreateTrunc(value, channel_type);
      texel = builder_.CreateInsertElement(texel, value, index);
    }
    builder_.CreateAlignedStore(texel, address(), llvm::Align(format_.bytes()));
  }

 private:
  Value* address() { return builder_.CreatePtrAdd(call_->getArgOperand(0), call_->getArgOperand(1)); }

  llvm::FixedVectorType* texel_type() {
    llvm::Type* channel = builder_.getIntNTy(8 * format_.channel_bytes);
    if (format_.kind == TexelFormat::Kind::real)
      channel = format_.channel_bytes == 2 ? builder_.getHalfTy() : builder_.getFloatTy();
    return llvm::FixedVectorType::get(channel, format_.channels().size());
  }

  Unit& unit_;
  llvm::CallInst* call_;
  Builder builder_;
  std::size_t parameter_ = 0;
  TexelFormat format_;
};

}  // namespace

void lower_images(Unit& unit) {
  const auto fields = compiler::calls_of(unit.ir, primitive::image_field);
  if (fields.empty()) return;
  for (llvm::CallInst* call : compiler::calls_of(unit.ir, primitive::read_texel))
    compiler::replace(call, ImageCall(unit, call).read());
  for (llvm::CallInst* call : compiler::calls_of(unit.ir, primitive::write_texel)) {
    ImageCall(unit, call).write();
    call->eraseFromParent();
  }
  // Only what follows from the formats is folded, so the code of the others goes and none of the user's does.
  for (llvm::CallInst* call : fields) {
    Value* value = ImageCall(unit, call).field();
    if (llvm::isa<llvm::Constant>(value)) {
      const llvm::WeakVH own(call);
      llvm::replaceAndRecursivelySimplify(call, value);
      if (own == nullptr) continue;
    }
    compiler::replace(call, value);
  }
  for (llvm::BasicBlock& block : *unit.item) llvm::ConstantFoldTerminator(&block);
  llvm::removeUnreachableBlocks(*unit.item);
  add_marks(*unit.item, false);
}

}  // namespace simgpu::sim
