// The types of narrow_float.h.

struct __align__(2) __SIMGPU_RAW {
  unsigned short x;
};
struct __align__(4) __SIMGPU_RAW2 {
  unsigned short x, y;
};

struct __align__(2) __SIMGPU_ONE {
  unsigned short __x;

  __SIMGPU_ONE() = default;
  __SIMGPU_BOTH constexpr __SIMGPU_ONE(const __SIMGPU_RAW& raw) : __x(raw.x) {}
  __SIMGPU_BOTH operator __SIMGPU_RAW() const { return {__x}; }
  __SIMGPU_BOTH operator __SIMGPU_RAW() const volatile { return {__x}; }
  __SIMGPU_BOTH __SIMGPU_ONE& operator=(const __SIMGPU_RAW& raw) { return __x = raw.x, *this; }
  __SIMGPU_BOTH void operator=(const __SIMGPU_RAW& raw) volatile { __x = raw.x; }

  __SIMGPU_BOTH float __value() const { return __simgpu_widen(__x, __SIMGPU_EXPONENT_BITS); }

  static __SIMGPU_BOTH __SIMGPU_ONE __rounded(double value, int rounding = 0) {
    return __SIMGPU_RAW{__simgpu_narrow(value, __SIMGPU_EXPONENT_BITS, rounding)};
  }

  // The bits that a double cannot hold become one sticky bit, so that the integer is rounded once.
  template <class Integer>
  static __SIMGPU_BOTH __SIMGPU_ONE __rounded_integer(Integer value, int rounding = 0) {
    const bool negative = value < Integer(0);
    unsigned long long size = negative ? 0ULL - value : value;
    if (size >> 53 != 0) size = (size & ~0xfffULL) | ((size & 0xfffULL) != 0 ? 0x800ULL : 0ULL);
    return __rounded(negative ? -double(size) : double(size), rounding);
  }

  // Toward zero, saturated. A NaN becomes 0, or 2^63 in 64 bits.
  template <class Integer>
  static __SIMGPU_BOTH Integer __saturated(float value) {
    const bool is_signed = Integer(-1) < Integer(0);
    const Integer most = Integer(~0ULL >> (64 - 8 * sizeof(Integer) + is_signed)), least = Integer(~most);
    if (value != value) return sizeof(Integer) == 8 ? Integer(1ULL << 63) : 0;
    return value >= float(most) ? most : value <= float(least) ? least : Integer(value);
  }

#ifdef __SIMGPU_OTHER
  explicit __SIMGPU_BOTH __SIMGPU_ONE(__SIMGPU_OTHER other) : __x(__rounded(other.__value()).__x) {}
  explicit __SIMGPU_BOTH operator __SIMGPU_OTHER() const { return __SIMGPU_OTHER::__rounded(__value()); }
#endif

#define __SIMGPU_FROM(T, round)                                  \
  __SIMGPU_BOTH __SIMGPU_ONE(T value) : __x(round(value).__x) {} \
  __SIMGPU_BOTH __SIMGPU_ONE& operator=(T value) { return __x = round(value).__x, *this; }
#define __SIMGPU_TO(T) \
  __SIMGPU_BOTH operator T() const { return __saturated<T>(__value()); }
#define __SIMGPU_INTEGERS(T)                   \
  __SIMGPU_FROM(T, __rounded_integer)          \
  __SIMGPU_FROM(unsigned T, __rounded_integer) \
  __SIMGPU_TO(T)                               \
  __SIMGPU_TO(unsigned T)
  __SIMGPU_FROM(float, __rounded)
  __SIMGPU_FROM(double, __rounded)
  __SIMGPU_INTEGERS(short)
  __SIMGPU_INTEGERS(int)
  __SIMGPU_INTEGERS(long)
  __SIMGPU_INTEGERS(long long)
  __SIMGPU_TO(char)
  __SIMGPU_TO(signed char)
  __SIMGPU_TO(unsigned char)
#undef __SIMGPU_INTEGERS
#undef __SIMGPU_TO
#undef __SIMGPU_FROM

  __SIMGPU_BOTH operator float() const { return __value(); }
  // A template, so that it does not compete with `operator float` in mixed arithmetic.
  template <class T, class = char[__is_same(T, double) ? 1 : -1]>
  explicit __SIMGPU_BOTH operator T() const {
    return __value();
  }
  __SIMGPU_BOTH constexpr operator bool() const { return (__x & 0x7fff) != 0; }
};

struct __align__(4) __SIMGPU_TWO {
  __SIMGPU_ONE x, y;

  __SIMGPU_TWO() = default;
  __SIMGPU_BOTH constexpr __SIMGPU_TWO(const __SIMGPU_ONE& x, const __SIMGPU_ONE& y) : x(x), y(y) {}
  __SIMGPU_BOTH __SIMGPU_TWO(const __SIMGPU_RAW2& raw) : x(__SIMGPU_RAW{raw.x}), y(__SIMGPU_RAW{raw.y}) {}
  __SIMGPU_BOTH operator __SIMGPU_RAW2() const { return {x.__x, y.__x}; }
};
