#include "equivalence.h"

#include "random_walk.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PAIRS = 1 << 20, SLOTS = 2 * MAX_PAIRS };
enum { RUN_CYCLES = 4096, RUNS_BEFORE_SEARCH = 8, RUNS_AFTER_SEARCH = 8192 };

typedef struct {
  const Environment* environment;
  const Controller* original;
  const Controller* mutant;
} Product;

typedef struct {
  ControllerState original, mutant;
  union {
    History history;
    uint64_t history_word; /* leaves no padding, so pairs can be compared as bytes */
  };
} Pair;

/* The pairs found so far, in the order in which they are searched, and a hash index of them. */
typedef struct {
  Pair* pairs;
  uint32_t* slots;
  uint32_t count;
} PairSet;

static bool step_agrees(const Product* product, Pair* pair, const int* in) {
  int expected[MAX_SIGNALS];
  int actual[MAX_SIGNALS];
  product->original->binding->step(&pair->original, in, expected);
  product->mutant->binding->step(&pair->mutant, in, actual);
  for (int i = 0; i < product->original->outputs; ++i) {
    if (expected[i] != actual[i]) return false;
  }
  return true;
}

/* The runs start from pairs spread evenly over `starts`. */
static bool random_runs_agree(const Product* product, const Pair* starts, size_t count, size_t runs) {
  RandomWalk walk = {.environment = product->environment, .inputs = product->original->inputs};
  for (size_t run = 0; run < runs; ++run) {
    Pair pair = starts[run * count / runs];
    walk.holding = run % 8 != 0;
    restart_walk(&walk, pair.history, RUN_CYCLES);
    for (int cycle = 0; cycle < RUN_CYCLES; ++cycle) {
      advance_walk(&walk);
      if (!step_agrees(product, &pair, walk.in)) return false;
    }
  }
  return true;
}

static uint32_t first_slot(const Pair* pair) {
  uint64_t words[sizeof *pair / sizeof(uint64_t)];
  memcpy(words, pair, sizeof words);
  uint64_t hash = 0;
  for (size_t i = 0; i < sizeof words / sizeof *words; ++i) {
    hash = (hash ^ words[i]) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  }
  return (uint32_t)(hash % SLOTS);
}

/* False if the set is full. */
static bool insert(PairSet* set, const Pair* pair) {
  uint32_t slot = first_slot(pair);
  for (; set->slots[slot]; slot = (slot + 1) % SLOTS) {
    if (memcmp(&set->pairs[set->slots[slot] - 1], pair, sizeof *pair) == 0) return true;
  }
  if (set->count == MAX_PAIRS) return false;
  set->pairs[set->count++] = *pair;
  set->slots[slot] = set->count;
  return true;
}

/* Counts through every combination of inputs, like an odometer. False after the last. */
static bool next_inputs(const Product* product, int* in) {
  for (int i = 0; i < product->original->inputs; ++i) {
    if (++in[i] <= product->environment->highest[i]) return true;
    in[i] = 0;
  }
  return false;
}

static Verdict search(const Product* product, PairSet* set) {

  for (uint32_t searched = 0; searched < set->count; ++searched) {
    int in[MAX_SIGNALS] = {0};
    do {
      History history = set->pairs[searched].history;
      if (!product->environment->admit(&history, in)) continue;
      Pair pair = set->pairs[searched];
      pair.history = history;
      if (!step_agrees(product, &pair, in)) return DIFFERENT;
      if (!insert(set, &pair)) return UNDECIDED;
    } while (next_inputs(product, in));
  }
  return EQUIVALENT;
}

Verdict compare(const Environment* environment, const Controller* original, const Controller* mutant) {
  const Product product = {environment, original, mutant};
  const Pair start = {initial_state(original), initial_state(mutant), {.history_word = 0}};
  if (!random_runs_agree(&product, &start, 1, RUNS_BEFORE_SEARCH)) return DIFFERENT;

  PairSet set = {calloc(MAX_PAIRS, sizeof(Pair)), calloc(SLOTS, sizeof(uint32_t)), 0};
  if (!set.pairs || !set.slots) fail("out of memory", "the set of state pairs");
  insert(&set, &start);
  Verdict verdict = search(&product, &set);
  if (verdict == UNDECIDED && !random_runs_agree(&product, set.pairs, set.count, RUNS_AFTER_SEARCH))
    verdict = DIFFERENT;
  free(set.pairs);
  free(set.slots);
  return verdict;
}
