// The PTX table. To add an instruction, define a function here:
// - Its name is `__ptx_` and the opcode's words, joined by underscores, with the types last. It leaves out ftz, and
//   may leave out rn, approx, full, aligned, noftz, sc and acq_rel.
//   An opcode with several numbers of inputs has `_of_N` after the others' names.
// - It takes the inputs and returns the output. For `d|p`, p is bit 32 of the result.
// - Its types are 32 or 64 bits wide: narrower values and predicates come in the low bits.
#pragma once

#include "compiler/library/library.h"

uint __simgpu_local_id(uint axis);
uint __simgpu_group_id(uint axis);
uint __simgpu_group_size(uint axis);
uint __simgpu_groups(uint axis);
uint __simgpu_item_index(void);
uint __simgpu_shared_bytes(void);

// The modifiers sat and relu. The first makes 0 of a NaN, and the second keeps it.
#define SATURATED(x) ((x) > 0 ? ((x) < 1 ? (x) : 1) : 0)
#define RECTIFIED(x) ((x) <= 0 ? 0 : (x))

#define ALL_MEMORY (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// The three special registers of one name.
#define AXES(name, value)                               \
  uint __ptx_sreg_##name##_x(void) { return value(0); } \
  uint __ptx_sreg_##name##_y(void) { return value(1); } \
  uint __ptx_sreg_##name##_z(void) { return value(2); }
