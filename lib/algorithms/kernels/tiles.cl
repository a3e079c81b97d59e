// A group works on a tile, of which each work-item holds ITEMS elements, in runs of four. RUN work-items take their
// runs in turns from one stretch of the tile. An element's place does not depend on the pointer's alignment.

#ifndef RUN
#define RUN GROUP
#endif
#define TILE (GROUP * ITEMS)
#define ROUNDS (ITEMS / 4)
#define PLACE(k) (ITEM / RUN * (RUN * ITEMS) + ITEM % RUN * 4 + (k) / 4 * (RUN * 4) + (k) % 4)

// How many of the tile's elements exist.
INLINE uint filled(ulong tile, ulong count) { return min(count - tile * TILE, (ulong)TILE); }

#define IS_WHOLE(Type, start, length) ((length) == TILE && (ulong)(start) % __alignof__(JOIN(Type, 4)) == 0)

// Elements past the end get `absent`.
#define LOAD_TILE(Type, values, pointer, tile, length, absent)                                 \
  {                                                                                            \
    global const Type* start = (global const Type*)(pointer) + (tile) * TILE;                  \
    if (IS_WHOLE(Type, start, length)) {                                                       \
      UNROLLED(int k = 0; k < ITEMS; k += 4) {                                                 \
        const JOIN(Type, 4) run = *(global const JOIN(Type, 4)*)(start + PLACE(0) + k * RUN);  \
        values[k] = run.x, values[k + 1] = run.y, values[k + 2] = run.z, values[k + 3] = run.w; \
      }                                                                                        \
    } else {                                                                                   \
      UNROLLED(int k = 0; k < ITEMS; ++k) values[k] = PLACE(k) < (length) ? start[PLACE(k)] : (absent); \
    }                                                                                          \
  }

#define STORE_TILE(Type, values, pointer, tile, length)                                        \
  {                                                                                            \
    global Type* start = (global Type*)(pointer) + (tile) * TILE;                              \
    if (IS_WHOLE(Type, start, length)) {                                                       \
      UNROLLED(int k = 0; k < ITEMS; k += 4) {                                                 \
        JOIN(Type, 4) run;                                                                     \
        run.x = values[k], run.y = values[k + 1], run.z = values[k + 2], run.w = values[k + 3]; \
        *(global JOIN(Type, 4)*)(start + PLACE(0) + k * RUN) = run;                            \
      }                                                                                        \
    } else {                                                                                   \
      UNROLLED(int k = 0; k < ITEMS; ++k) if (PLACE(k) < (length)) start[PLACE(k)] = values[k]; \
    }                                                                                          \
  }

// Runs the statement for each `k` whose element exists, with no test in a full tile.
#define EACH_ELEMENT(length, statement)                                          \
  if ((length) == TILE) {                                                        \
    UNROLLED(int k = 0; k < ITEMS; ++k) { statement; }                           \
  } else {                                                                       \
    UNROLLED(int k = 0; k < ITEMS; ++k) if (PLACE(k) < (length)) { statement; }  \
  }
