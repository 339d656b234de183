
/*
 * Steers a breadth-first search through a model that is too large to search whole. It finds tests, and proves nothing.
 * src/search/guide.cpp writes its tables.
 *
 * A cycle in which only timers move is repeated in one leap, until just before the next limit. What makes the rest
 * large is that timers and analogue values multiply. So a state is followed only if one of them has a value that is new
 * for the rest of the state, in which the others count only by the limits that they have passed.
 */
typedef unsigned long long tl_hash;
enum { TL_PLAIN, TL_EDGE, TL_TIMER, TL_RAMP, TL_STORED };
enum { TL_NOT_NEW, TL_SLIGHTLY_NEW, TL_NEW };
enum { TL_MOST_CANDIDATES = 512, TL_SETTLING = 3, TL_SHORTEST_LEAP = 6, TL_LONGEST_TAIL = 24 };

/* A word of the state. Only timers and wide numbers have marks. */
struct tl_word { int kind, marks, mark_count; };
/*
 * Inputs that are chosen together, from rows of values. A single one may have a slew limit, or follow stored values.
 * A span gives the first of the rows that matter, their number, and the values of the context's words for which they do.
 */
struct tl_group {
  int inputs, input_count, rows, row_count, is_fixed, follows_stored, low, high, up, down;
  int context, context_count, spans, span_count;
};
struct tl_tables { int monitors, words, groups, group_count, offsets, offset_count; };

static const struct tl_tables *tl_tables;
static const struct tl_word *tl_words;
static const struct tl_group *tl_groups;
/* The cycles that the states followed so far will take. */
static long tl_promised;

static void *tl_grow(void *block, size_t bytes) {
  if (!(block = realloc(block, bytes))) exit(0);
  return block;
}

static tl_hash tl_mix(tl_hash hash, tl_hash value) {
  hash = (hash * 0xD6E8FEB86659FD93ULL ^ value) * 0x9E3779B97F4A7C15ULL;
  return hash ^ hash >> 29;
}

static tl_hash tl_hash_of(tl_hash hash, const int *words, int count) {
  while (count--) hash = tl_mix(hash, (unsigned)*words++);
  return hash;
}

/* A number for each hash, 0 at first. Two things that share a hash cost only a test. */
static struct tl_slot { tl_hash key; int value; } *tl_slots;
static size_t tl_slot_count, tl_slots_used;

static struct tl_slot *tl_slot_of(tl_hash key) {
  size_t at = (key |= 1) >> 20;
  while (tl_slots[at &= tl_slot_count - 1].key && tl_slots[at].key != key) ++at;
  return tl_slots + at;
}

static int *tl_tally(tl_hash key) {
  struct tl_slot *slot, *old = tl_slots;
  size_t at = tl_slot_count;
  if (2 * tl_slots_used >= tl_slot_count) {
    tl_slot_count = at ? 4 * at : 4096;
    tl_slots = memset(tl_grow(0, tl_slot_count * sizeof *slot), 0, tl_slot_count * sizeof *slot);
    while (at--)
      if (old[at].key) *tl_slot_of(old[at].key) = old[at];
    free(old);
  }
  slot = tl_slot_of(key);
  tl_slots_used += !slot->key;
  slot->key = key | 1;
  return &slot->value;
}

static int tl_is_first(tl_hash key) { return !(*tl_tally(key))++; }

/* The states that are followed: how new each was, the length of the stale tail that it ends, its inputs and its words. */
static int *tl_nodes, tl_node_count, tl_node_room;
static size_t tl_node_size(void) { return 2 + tl_input_count + tl_state_width; }
static int *tl_node(int number) { return tl_nodes + number * tl_node_size(); }
static int *tl_state_of(int number) { return tl_node(number) + 2 + tl_input_count; }

/* The inputs to try in one node. The first are the steady ones. */
static int tl_candidates[TL_MOST_CANDIDATES][TL_WIDEST], tl_candidate_count, tl_listed_node = -1;
static int tl_options[TL_WIDEST][TL_MOST_CANDIDATES], tl_option_count[TL_WIDEST], tl_first_row[TL_WIDEST];

static void tl_offer(int group, long long value) {
  int at = 0, *options = tl_options[group];
  while (at < tl_option_count[group] && options[at] != value) ++at;
  if (at == tl_option_count[group] && at < TL_MOST_CANDIDATES && value >= tl_groups[group].low && value <= tl_groups[group].high)
    options[tl_option_count[group]++] = (int)value;
}

/* Ramps keep to multiples of the largest step, so that they share their states. */
static void tl_list_options(int index, const int *steady, const int *state) {
  const struct tl_group *group = tl_groups + index;
  const long long last = steady[tl_job[group->inputs]], offset = last - group->low;
  int at, word;
  tl_option_count[index] = 0;
  if (group->up) {
    const long long above = group->low + (offset / group->up + 1) * group->up;
    tl_offer(index, last);
    tl_offer(index, above < group->high ? above : group->high);
    tl_offer(index, group->low + (offset ? offset - 1 : 0) / group->down * group->down);
  }
  for (at = 0; at < group->row_count; ++at) {
    const int value = tl_job[group->rows + at];
    if (!group->up || (value >= last - group->down && value <= last + group->up)) tl_offer(index, value);
  }
  for (word = 0; group->follows_stored && word < tl_state_width; ++word)
    for (at = 0; tl_words[word].kind == TL_STORED && at < tl_tables->offset_count; ++at)
      tl_offer(index, (long long)state[word] + tl_job[tl_tables->offsets + at]);
}

static int tl_is_listed_anew(const struct tl_group *group) { return group->up || group->follows_stored; }

static int *tl_new_candidate(void) {
  return memcpy(tl_candidates[tl_candidate_count++], tl_candidates[0], tl_input_count * sizeof(int));
}

static void tl_choose(int *inputs, int index, int option) {
  const struct tl_group *group = tl_groups + index;
  const int *row = tl_is_listed_anew(group) ? tl_options[index] + option
                                            : tl_job + group->rows + (tl_first_row[index] + option) * group->input_count;
  int at;
  for (at = 0; at < group->input_count; ++at) inputs[tl_job[group->inputs + at]] = row[at];
}

static void tl_add_every_combination(int combinations) {
  int number, group;
  for (number = 0; number < combinations; ++number) {
    int *inputs = tl_new_candidate(), rest = number;
    for (group = 0; group < tl_tables->group_count; ++group) {
      if (!tl_option_count[group]) continue;
      tl_choose(inputs, group, rest % tl_option_count[group]);
      rest /= tl_option_count[group];
    }
  }
}

static void tl_add_single_changes(int options, int most, tl_hash dice) {
  int group, option;
  for (group = 0; group < tl_tables->group_count; ++group) {
    for (option = 0; option < tl_option_count[group] && tl_candidate_count < most; ++option) {
      int *inputs;
      if ((dice = tl_mix(dice, 1)) % options >= (tl_hash)most) continue;
      tl_choose(inputs = tl_new_candidate(), group, option);
      if (!memcmp(inputs, tl_candidates[0], tl_input_count * sizeof(int))) --tl_candidate_count;
    }
  }
}

/* Some change a few inputs, and some set nearly all low or high, which is what long interlocks need. */
static void tl_add_random_changes(int count, tl_hash dice) {
  int number, group;
  for (number = 0; number < count; ++number) {
    int *inputs = tl_new_candidate();
    for (group = 0; group < tl_tables->group_count; ++group) {
      const int options = tl_option_count[group];
      if (!options) continue;
      dice = tl_mix(dice, 1);
      if (number % 4 == 3 || (number > 1 && (dice >> 32) % tl_tables->group_count < 2))
        tl_choose(inputs, group, dice % options);
      else if (number % 4 < 2)
        tl_choose(inputs, group, number % 4 * (options - 1));
    }
  }
}

static void tl_index_spans(int index) {
  const struct tl_group *group = tl_groups + index;
  int count, at = group->spans;
  for (count = 0; count < group->span_count; ++count, at += 2 + group->context_count)
    *tl_tally(tl_hash_of(tl_mix(8, index), tl_job + at + 2, group->context_count)) = at;
}

static void tl_list_rows(int index, const int *state) {
  const struct tl_group *group = tl_groups + index;
  tl_hash key = tl_mix(8, index);
  int at, span;
  for (at = 0; at < group->context_count; ++at) key = tl_mix(key, (unsigned)state[tl_job[group->context + at]]);
  span = group->span_count ? tl_slot_of(key)->value : 0;
  tl_first_row[index] = span ? tl_job[span] : 0;
  tl_option_count[index] = span ? tl_job[span + 1] : group->row_count;
}

static void tl_list_candidates(int node, const int *state) {
  enum { MOST_SINGLE = 384, RANDOM = 64 };
  const int is_new = tl_node(node)[0] == TL_NEW;
  int group, options = 0;
  double combinations = 1;
  tl_listed_node = node;
  memcpy(tl_candidates[0], tl_node(node) + 2, tl_input_count * sizeof(int));
  tl_candidate_count = 1;
  for (group = 0; group < tl_tables->group_count; ++group) {
    tl_list_rows(group, state);
    if (tl_is_listed_anew(tl_groups + group)) tl_list_options(group, tl_candidates[0], state);
    if (tl_groups[group].is_fixed && node) tl_option_count[group] = 0;
    options += tl_option_count[group];
    if (tl_option_count[group]) combinations *= tl_option_count[group];
  }
  if (is_new && combinations < TL_MOST_CANDIDATES) {
    tl_add_every_combination((int)combinations);
    return;
  }
  tl_add_single_changes(options, is_new ? MOST_SINGLE : RANDOM, tl_mix(1, node));
  if (is_new) tl_add_random_changes(RANDOM, tl_mix(2, node));
}

static void tl_follow(const int *state, int novelty, int tail) {
  if (tl_node_count == tl_node_room)
    tl_nodes = tl_grow(tl_nodes, (tl_node_room = 2 * tl_node_room + 256) * tl_node_size() * sizeof(int));
  now.node = tl_node_count++;
  tl_node(now.node)[0] = novelty;
  tl_node(now.node)[1] = tail;
  tl_read_inputs(tl_node(now.node) + 2);
  memcpy(tl_state_of(now.node), state, tl_state_width * sizeof(int));
  *tl_tally(tl_hash_of(1, state, tl_state_width)) = 1;
  tl_list_candidates(now.node, state);
  tl_promised += now.candidates = tl_candidate_count;
}

static void tl_guide_begins(void) {
  int group;
  tl_tables = (const struct tl_tables *)tl_job;
  tl_words = (const struct tl_word *)(tl_job + tl_tables->words);
  tl_groups = (const struct tl_group *)(tl_job + tl_tables->groups);
  for (group = 0; group < tl_tables->group_count; ++group) tl_index_spans(group);
  tl_follow(tl_source, TL_NEW, 0);
}

static void tl_guide_inputs(void) {
  if (tl_listed_node != now.node) tl_list_candidates(now.node, tl_source);
  tl_write_inputs(tl_candidates[now.pick]);
}

/* How many of the word's marks are below the value. */
static int tl_marks_below(const struct tl_word *word, long long value) {
  int count = 0;
  while (count < word->mark_count && tl_job[word->marks + count] < value) ++count;
  return count;
}

/* How many times in a row the cycle that led to this state happens alike. */
static int tl_leap_length(const int *state) {
  int at, length = 0;
  for (at = 0; at < tl_state_width; ++at) {
    const struct tl_word *word = tl_words + at;
    int next, room;
    if (state[at] == tl_source[at]) continue;
    if (word->kind != TL_TIMER || state[at] - 1 != tl_source[at] || tl_source[at] < TL_SETTLING) return 1;
    if ((next = tl_marks_below(word, tl_source[at])) == word->mark_count) return 1;
    room = tl_job[word->marks + next] - 2 - tl_source[at];
    if (room < TL_SHORTEST_LEAP) return 1;
    if (!length || room < length) length = room;
  }
  return length ? length : 1;
}

static int tl_coarse(const int *state, int at) {
  return tl_words[at].kind < TL_TIMER ? state[at] : tl_marks_below(tl_words + at, state[at] + 1LL);
}

/* How new one timer's or number's value is, for this rest of the state. */
static int tl_novelty_of_value(tl_hash rest, int at, int value) {
  enum { FEW = 4 };
  const struct tl_word *word = tl_words + at;
  const int next = tl_marks_below(word, value - 2LL);
  const tl_hash key = tl_mix(rest, at + 2);
  int *record, is_record;
  if (tl_slot_of(tl_mix(key, (unsigned)value))->key) return TL_NOT_NEW;
  /* Where no leap gets to the end of a timer, one run must still walk there. */
  record = tl_tally(tl_mix(key, 1ULL << 32));
  is_record = word->kind == TL_TIMER && value > *record;
  if (is_record) *record = value;
  if ((word->kind == TL_TIMER && value <= TL_SETTLING) || (next < word->mark_count && tl_job[word->marks + next] <= value + 2LL)) {
    tl_tally(tl_mix(key, (unsigned)value));
    return TL_NEW;
  }
  if (word->kind != TL_RAMP && !is_record && ++*tl_tally(tl_mix(key, 2ULL << 32)) > FEW) return TL_NOT_NEW;
  tl_tally(tl_mix(key, (unsigned)value));
  return TL_SLIGHTLY_NEW;
}

/* Where even the machines' states multiply, it must do that two words have a new pair of values. */
static int tl_has_new_pair(const int *state) {
  int first, second, is_new = 0;
  for (first = 0; first < tl_state_width; ++first) {
    const tl_hash key = tl_mix(tl_mix(3, first), (unsigned)tl_coarse(state, first));
    const int reach = tl_promised < tl_most_cycles / 4 * 3 ? 8 : 0;
    if (tl_coarse(state, first) == tl_coarse(tl_source, first)) continue;
    for (second = first < reach ? 0 : first - reach; second <= first + reach && second < tl_state_width; ++second)
      is_new |= tl_is_first(tl_mix(tl_mix(key, second), (unsigned)tl_coarse(state, second)));
  }
  return is_new;
}

static int tl_novelty(const int *state) {
  const int is_crowded = tl_promised > tl_most_cycles / 2;
  tl_hash rest = 4, edges = 5;
  int at, novelty;
  for (at = 0; at < tl_state_width && !is_crowded; ++at) {
    if (tl_words[at].kind == TL_EDGE)
      edges = tl_mix(edges, (unsigned)state[at]);
    else
      rest = tl_mix(rest, (unsigned)tl_coarse(state, at));
  }
  /* A ramp or a wait is not worth repeating for every level of the inputs. */
  novelty = (is_crowded ? tl_has_new_pair(state) : tl_is_first(tl_mix(rest, edges))) ? TL_NEW : TL_NOT_NEW;
  for (at = 0; at < tl_state_width; ++at) {
    const int own = tl_words[at].kind < TL_TIMER ? TL_NOT_NEW : tl_novelty_of_value(rest, at, state[at]);
    if (own > novelty) novelty = own;
  }
  return novelty;
}

static int tl_has_new_label(void) {
  int label[TL_WIDEST], at, is_new = 0;
  tl_read_label(label);
  if (tl_promised <= tl_most_cycles / 2) return tl_is_first(tl_hash_of(6, label, tl_label_width));
  for (at = 0; at < tl_label_width; ++at) is_new |= tl_is_first(tl_mix(tl_mix(7, at), (unsigned)label[at]));
  return is_new;
}

static void tl_guided_cycle_ends(void) {
  static const int nothing[TL_WIDEST];
  int state[TL_WIDEST], at, cycles, is_known;
  /* A long cycle takes several steps, and other cycles may have started since this one did. */
  memcpy(tl_source, tl_state_of(now.node), tl_state_width * sizeof(int));
  tl_read_state(state);
  cycles = now.failure ? 1 : tl_leap_length(state);
  for (at = 0; cycles > 1 && at < tl_state_width; ++at)
    if (state[at] != tl_source[at]) state[at] = tl_source[at] + cycles;
  tl_write_state(state);
  is_known = now.failure || tl_slot_of(tl_hash_of(1, state, tl_state_width))->key;
  if (is_known) {
    tl_log_cycle(cycles);
  } else {
    const int novelty = tl_novelty(state), is_of_use = tl_has_new_label() || novelty != TL_NOT_NEW;
    /* With steady inputs a run goes on a little further, so that no test is stranded. */
    const int tail = is_of_use ? 0 : tl_node(now.node)[1] + 1;
    if (is_of_use || (now.pick == 0 && tail <= TL_LONGEST_TAIL)) {
      tl_log_cycle(cycles);
      tl_follow(state, novelty, tail);
      return;
    }
  }
  /* All that is not followed ends in one state, which costs SPIN no memory. */
  tl_write_state(nothing);
  now.node = now.candidates = now.failure = 0;
}
