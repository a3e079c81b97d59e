#include "compiler/from_ptx/matrices.hpp"

#include <array>

#include "compiler/cuda_headers/simgpu/matrix_element.h"

namespace simgpu::ptx {
namespace {

using llvm::Value;

void move_fragments(Builder& builder, Registers& registers, Table& table, const Statement& statement, bool loads) {
  if (statement.operands.size() != 2 || !statement.has("m8n8") || !statement.has("b16")) refuse(statement);
  Value* row = registers.read_address(statement.operands[loads ? 1 : 0], statement.has("shared"));
  const std::vector<std::string>& names = statement.operands[loads ? 0 : 1].parts;
  for (unsigned matrix = 0; matrix < names.size(); ++matrix) {
    llvm::SmallVector<Value*> arguments{row, builder.getInt32(matrix),
                                        builder.getInt32(statement.has("trans") ? 1 : 0)};
    if (!loads) arguments.push_back(registers.read(names[matrix], builder.getInt32Ty()));
    Value* bits = builder.CreateCall(table.find(loads ? "load_fragment" : "store_fragment"), arguments);
    if (loads) registers.write(names[matrix], bits);
  }
}

/// `mma.sync.SHAPE.row.col.D.A.B.C d, a, b, c`. The sums are made in doubles, and rounded once.
class Multiplication {
 public:
  Multiplication(Builder& builder, Registers& registers, Table& table, const Statement& statement)
      : builder_(builder), registers_(registers), table_(table), statement_(statement) {}

  void emit() {
    std::vector<std::string> words = statement_.words;
    std::erase(words, "satfinite");
    constexpr std::size_t usual_words = 10;
    if (words.size() != usual_words || words[4] != "row" || words[5] != "col" || statement_.operands.size() != 4)
      refuse(statement_);
    const __MatrixElement a_type = element_of(words[7]);
    const bool is_tall = words[3].starts_with("m16n8k");
    if (!is_tall && words[3] != (a_type == __matrix_f64 ? "m8n8k4" : "m8n8k16")) refuse(statement_);
    const std::vector<std::string>& a = statement_.operands[1].parts;
    const std::vector<std::string>& b = statement_.operands[2].parts;
    const std::size_t rows = is_tall ? 2 : 1;
    if (b.size() > (a_type == __matrix_f64 ? 1 : 2) || a.size() != rows * b.size()) refuse(statement_);
    // One row's registers, or one column's, in 64 bits.
    const auto packed = [&](const std::vector<std::string>& names, std::size_t first, std::size_t step) {
      Value* bits = builder_.getInt64(0);
      for (std::size_t k = 0; first < step && k < b.size(); ++k) {
        Value* part = registers_.read(names[first + k * step], builder_.getIntNTy(a_type == __matrix_f64 ? 64 : 32));
        bits = builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(part, bits->getType()), 32 * k), bits);
      }
      return bits;
    };
    write_sums(
        words[6], 2 * rows,
        builder_.CreateCall(table_.find("multiply_fragments"),
                            {packed(a, 0, rows), packed(a, 1, rows), packed(b, 0, 1), read_sums(words[9], 2 * rows),
                             builder_.getInt32(a_type), builder_.getInt32(element_of(words[8]))}));
  }

 private:
  [[nodiscard]] __MatrixElement element_of(std::string_view word) const {
    constexpr std::array<std::string_view, 8> names{"f64", "tf32", "f16", "bf16", "s8", "u8", "e5m2", "e4m3"};
    const auto* found = llvm::find(names, word);
    if (found == names.end()) refuse(statement_);
    return static_cast<__MatrixElement>(found - names.begin());
  }

  /// Two halves share a register.
  [[nodiscard]] const std::string& register_of(std::size_t operand, std::string_view type, unsigned index) const {
    const std::vector<std::string>& names = statement_.operands[operand].parts;
    const unsigned place = type == "f16" ? index / 2 : index;
    if (place >= names.size()) refuse(statement_);
    return names[place];
  }

  Value* read_sums(std::string_view type, std::size_t count) {
    llvm::Type* real = builder_.getDoubleTy();
    Value* sums = llvm::Constant::getNullValue(llvm::FixedVectorType::get(real, 4));
    for (unsigned index = 0; index < count; ++index) {
      Value* sum = registers_.read(register_of(3, type, index), type == "f64" ? real : builder_.getInt32Ty());
      if (type == "f16")
        sum = builder_.CreateCall(table_.find("cvt_f32_f16"), {builder_.CreateLShr(sum, index % 2 * 16)});
      if (type == "f32") sum = builder_.CreateBitCast(sum, builder_.getFloatTy());
      sums = builder_.CreateInsertElement(
          sums, type == "s32" ? builder_.CreateSIToFP(sum, real) : builder_.CreateFPExt(sum, real), index);
    }
    return sums;
  }

  void write_sums(std::string_view type, std::size_t count, Value* sums) {
    Value* last = nullptr;
    for (unsigned index = 0; index < count; ++index) {
      Value* sum = builder_.CreateExtractElement(sums, index);
      if (type == "s32" && statement_.has("satfinite")) {
        sum = builder_.CreateIntrinsic(builder_.getInt32Ty(), llvm::Intrinsic::fptosi_sat, {sum});
      } else if (type == "s32") {
        sum = builder_.CreateFPToSI(sum, builder_.getInt64Ty());
      } else if (type != "f64") {
        sum = builder_.CreateFPTrunc(sum, builder_.getFloatTy());
      }
      if (type == "f16") sum = builder_.CreateCall(table_.find("cvt_f16_f32"), {sum});
      if (type == "f16" && index % 2 == 1) sum = builder_.CreateOr(builder_.CreateShl(sum, 16), last);
      registers_.write(register_of(0, type, index), last = sum);
    }
  }

  Builder& builder_;
  Registers& registers_;
  Table& table_;
  const Statement& statement_;
};

}  // namespace

bool emit_matrices(Builder& builder, Registers& registers, Table& table, const Statement& statement) {
  const std::string& opcode = statement.words.front();
  if (opcode == "mma") {
    Multiplication(builder, registers, table, statement).emit();
  } else if (opcode == "ldmatrix" || opcode == "stmatrix") {
    move_fragments(builder, registers, table, statement, opcode == "ldmatrix");
  } else {
    return false;
  }
  return true;
}

}  // namespace simgpu::ptx
