// Element types. The host declares each that a program uses with one of these macros, which gives it:
//
// - `Type` as it lies in memory, and `Type4` for a run of four;
// - `simgpu_zero_Type()`;
// - `simgpu_value_Type(stored)`, which is what an expression sees, and `simgpu_stored_Type(value)`, the way back.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define SIMGPU_INLINE __attribute__((always_inline, unused)) static inline

#define SIMGPU_FORMS(Type, Value, zero, to_value, to_stored)                     \
  SIMGPU_INLINE Type simgpu_zero_##Type(void) { return zero; }                   \
  SIMGPU_INLINE Value simgpu_value_##Type(Type it) { return to_value; }          \
  SIMGPU_INLINE Type simgpu_stored_##Type(Value it) { return to_stored; }

#define SIMGPU_RUN(Type)                                                                     \
  typedef struct __attribute__((aligned(sizeof(Type) % 4 == 0 ? 16 : sizeof(Type) % 2 == 0 ? 8 : 4))) { \
    Type x, y, z, w;                                                                         \
  } Type##4;

#define SIMGPU_PLAIN(Type) SIMGPU_FORMS(Type, Type, 0, it, it)

#define SIMGPU_BOOL(Type) \
  typedef uchar Type;     \
  typedef uchar4 Type##4; \
  SIMGPU_FORMS(Type, bool, 0, it != 0, it)

#define SIMGPU_HALF(Type)                        \
  typedef ushort Type;                           \
  typedef ushort4 Type##4;                       \
  SIMGPU_INLINE Type simgpu_to_half(float it) {  \
    Type bits;                                   \
    vstore_half_rte(it, 0, (half*)&bits);        \
    return bits;                                 \
  }                                              \
  SIMGPU_FORMS(Type, float, 0, vload_half(0, (const half*)&it), simgpu_to_half(it))

#define SIMGPU_VECTOR(Type, Lane, Value) \
  typedef Value Type;                    \
  SIMGPU_RUN(Type)                       \
  SIMGPU_FORMS(Type, Value, (Value)((Lane)0), it, it)

// Three lanes with no padding.
#define SIMGPU_PACKED(Type, Lane, Value) \
  typedef struct {                       \
    Lane x, y, z;                        \
  } Type;                                \
  SIMGPU_RUN(Type)                       \
  SIMGPU_FORMS(Type, Value, ((Type){0, 0, 0}), (Value)(it.x, it.y, it.z), ((Type){it.x, it.y, it.z}))

#define SIMGPU_STRUCT(Type, Lane, lanes) \
  typedef struct {                       \
    Lane s[lanes];                       \
  } Type;                                \
  SIMGPU_RUN(Type)                       \
  SIMGPU_FORMS(Type, Type, ((Type){{0}}), it, it)

// A complex number is a vector of two. A real result becomes its real part, where OpenCL C would make it both.
#define SIMGPU_OVERLOAD SIMGPU_INLINE __attribute__((overloadable))
#define SIMGPU_COMPLEX(Real)                                                                                       \
  SIMGPU_OVERLOAD Real##2 conj(Real##2 a) { return (Real##2)(a.x, -a.y); }                                         \
  SIMGPU_OVERLOAD Real cabs(Real##2 a) { return hypot(a.x, a.y); }                                                 \
  SIMGPU_OVERLOAD Real##2 cmul(Real##2 a, Real##2 b) { return (Real##2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
  SIMGPU_OVERLOAD Real##2 cdiv(Real##2 a, Real##2 b) { return cmul(a, conj(b) / cabs(b)) / cabs(b); }              \
  SIMGPU_OVERLOAD Real##2 simgpu_to_complex_##Real(Real a) { return (Real##2)(a, 0); }                             \
  SIMGPU_OVERLOAD Real##2 simgpu_to_complex_##Real(Real##2 a) { return a; }
