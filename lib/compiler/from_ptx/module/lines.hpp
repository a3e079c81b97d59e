/// Where instructions stand: in the source that `.loc` names, or without that in the PTX itself.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include <map>
#include <set>
#include <span>

#include "ptx/declaration.hpp"

namespace simgpu::ptx {

class Lines {
 public:
  Lines(llvm::Module& module, const std::string& name);

  /// Reads the names of files and functions, which come after the code.
  void begin_unit(std::span<const Statement> statements);
  /// `body` is looked at for its first line.
  void begin_function(llvm::Function& function, const Statement& head, std::span<const Statement> body);
  void take(const Statement& loc);
  [[nodiscard]] llvm::DILocation* of(const Statement& instruction) const;

  void describe(llvm::GlobalVariable& variable, const Declaration& declared);
  void describe(llvm::AllocaInst& variable, const Declaration& declared);
  /// Returns the user's files that have lines here.
  std::set<std::string> finish();

 private:
  using Position = std::array<unsigned, 3>;  // a file, a line and a column

  struct File {
    llvm::DIFile* node = nullptr;
    bool is_library = false;
  };

  llvm::DISubprogram* subprogram(const std::string& name, llvm::DIFile* file, unsigned line);
  llvm::DIType* type_of(const Declaration& declared);
  llvm::DILocation* locate(const Position& at, const std::string& function, llvm::DILocation* caller);

  llvm::DIBuilder builder_;
  llvm::DIFile* own_file_;
  llvm::DICompileUnit* unit_;
  std::map<unsigned, File> files_;
  std::map<std::string, std::string> strings_;  // by label
  std::set<std::string> used_files_;
  std::map<std::pair<std::string, llvm::DIFile*>, llvm::DISubprogram*> inlined_;

  llvm::DISubprogram* function_ = nullptr;
  bool is_kernel_ = false;
  std::map<Position, llvm::DILocation*> latest_;
  llvm::DILocation *current_ = nullptr, *last_of_user_ = nullptr;
};

}  // namespace simgpu::ptx
