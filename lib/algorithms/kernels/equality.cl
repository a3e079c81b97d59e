// A key K is one KEY, or a struct of KEY_LANES of them.
INLINE bool same_key(K a, K b) {
#if KEY_LANES == 0
  return rank_of(a) == rank_of(b);
#else
  bool is_same = true;
  UNROLLED(int lane = 0; lane < KEY_LANES; ++lane) is_same &= rank_of(a.s[lane]) == rank_of(b.s[lane]);
  return is_same;
#endif
}
