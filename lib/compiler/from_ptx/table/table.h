// The PTX table. To add an instruction, define a function here:
// - Its name is `__ptx_` and the opcode's words, joined by underscores, without rn, approx, full, aligned, ftz, sc and
//   acq_rel. An opcode with several numbers of inputs has `_of_N` after the others' names.
// - It takes the inputs and returns the output. For `d|p`, p is bit 32 of the result.
// - Its types are 32 or 64 bits wide: narrower values and predicates come in the low bits.
#pragma once

#include "abi/sync_operation.h"
#include "compiler/library/library.h"

#define SERVICE(name, result, parameters, attributes) result __simgpu_runtime_##name parameters;
#include "abi/services.def"

uint __simgpu_local_id(uint axis);
uint __simgpu_group_id(uint axis);
uint __simgpu_group_size(uint axis);
uint __simgpu_groups(uint axis);
uint __simgpu_item_index(void);
uint __simgpu_shared_bytes(void);
ulong __simgpu_sync(enum SyncOperation operation, uint mask, ulong value, uint operand);

#define ALL_MEMORY (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
