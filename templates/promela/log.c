/*
 * Included in pan.c. It tells Trapline, on file descriptor 3, what the search finds; src/search/search_log.cpp reads
 * the records. Apart from the monitor in now.watch_state, nothing here takes part in the search's state.
 *
 * The file "job" says which slice runs and how wide its rows are. Then come the monitors to follow, one at a time.
 * With none, every cycle is logged.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TL_SOURCE, TL_CYCLE, TL_FAILURE, TL_MATCH, TL_END, TL_LEAP };
enum { TL_DEAD, TL_ACCEPTED };
enum { TL_BUFFER = 16384 };

extern long depth;
static int tl_state_width, tl_input_count, tl_label_width, tl_first_probe;

static int tl_buffer[TL_BUFFER + 4 * TL_WIDEST + 8], tl_used;
static int tl_source[TL_WIDEST], tl_sent_source[TL_WIDEST];
static int *tl_job, tl_monitors, tl_matches;
static char *tl_matched;
/* The search gives up after trying this many cycles, unless it is 0. */
static long tl_most_cycles, tl_cycles;
/* The inputs of the cycles on the search's stack, each after its depth. */
static int *tl_path, tl_path_used, tl_path_room, tl_path_monitor;

static void tl_flush(void) {
  char *next = (char *)tl_buffer, *end = (char *)(tl_buffer + tl_used);
  while (next < end) {
    long count = write(3, next, end - next);
    if (count <= 0) _exit(70);
    next += count;
  }
  tl_used = 0;
}

static int *tl_reserve(int words) {
  tl_used += words;
  return tl_buffer + tl_used - words;
}

static void tl_finish(int status, void *unused) {
  *tl_reserve(1) = TL_END;
  tl_flush();
}

static void tl_send_source(void) {
  *tl_reserve(1) = TL_SOURCE;
  memcpy(tl_reserve(tl_state_width), tl_source, tl_state_width * sizeof(int));
  memcpy(tl_sent_source, tl_source, tl_state_width * sizeof(int));
}

static void tl_open(void) {
  int header[7], size;
  FILE *file = fopen("job", "rb");
  if (!file || fread(header, sizeof header, 1, file) != 1) _exit(70);
  tl_slice = header[0];
  tl_state_width = header[1];
  tl_input_count = header[2];
  tl_label_width = header[3];
  tl_first_probe = header[4];
  tl_most_cycles = header[5];
  size = header[6];
  tl_job = (int *)emalloc(size * sizeof(int));
  if (fread(tl_job, sizeof(int), size, file) != (size_t)size) _exit(70);
  fclose(file);
  tl_monitors = tl_job[0];
  tl_matched = emalloc(tl_monitors + 1);
  /* tcc cannot link atexit on every system. */
  on_exit(tl_finish, 0);
}

static void tl_begin(void) {
  tl_read_state(tl_source);
  tl_send_source();
}

static void tl_cycle_starts(void) {
  if (++tl_cycles == tl_most_cycles) exit(0);
  if (!tl_monitors) tl_read_state(tl_source);
}

/* With `cycles` above 1, the same cycle happens that many times in a row. */
static void tl_log_cycle(int cycles) {
  if (tl_used > TL_BUFFER) tl_flush();
  if (memcmp(tl_source, tl_sent_source, tl_state_width * sizeof(int))) tl_send_source();
  if (cycles > 1) {
    *tl_reserve(1) = TL_LEAP;
    *tl_reserve(1) = cycles;
  }
  *tl_reserve(1) = now.failure ? TL_FAILURE : TL_CYCLE;
  tl_read_inputs(tl_reserve(tl_input_count));
  if (now.failure) {
    *tl_reserve(1) = now.failure;
    return;
  }
  tl_read_label(tl_reserve(tl_label_width));
  tl_read_state(tl_reserve(tl_state_width));
}

/* Every cycle takes the same number of steps, so an entry at this depth or deeper belongs to a branch that is over. */
static void tl_extend_path(void) {
  const int entry = tl_input_count + 1;
  if (tl_path_monitor != now.watch) tl_path_used = 0;
  tl_path_monitor = now.watch;
  while (tl_path_used && tl_path[tl_path_used - entry] >= depth) tl_path_used -= entry;
  if (tl_path_used == tl_path_room) {
    int *larger = (int *)emalloc((tl_path_room = 2 * tl_path_room + 256 * entry) * sizeof(int));
    if (tl_path_used) memcpy(larger, tl_path, tl_path_used * sizeof(int));
    tl_path = larger;
  }
  tl_path[tl_path_used] = (int)depth;
  tl_read_inputs(tl_path + tl_path_used + 1);
  tl_path_used += entry;
}

static void tl_log_match(void) {
  int at;
  *tl_reserve(1) = TL_MATCH;
  *tl_reserve(1) = now.watch;
  *tl_reserve(1) = tl_path_used / (tl_input_count + 1);
  for (at = 0; at < tl_path_used; at += tl_input_count + 1) {
    if (tl_used > TL_BUFFER) tl_flush();
    memcpy(tl_reserve(tl_input_count), tl_path + at + 1, tl_input_count * sizeof(int));
  }
  tl_flush();
  tl_matched[now.watch] = 1;
  if (++tl_matches == tl_monitors) exit(0);
}

static void tl_step_monitor(void) {
  int label[TL_WIDEST];
  const int *branches = tl_job + tl_job[2 + 2 * now.watch];
  int link = tl_job[tl_job[1 + 2 * now.watch] + now.watch_state];
  now.watch_state = TL_DEAD;
  if (now.failure || tl_matched[now.watch]) return;
  tl_extend_path();
  tl_read_label(label);
  while (link >= 0) {
    const int *branch = branches + 3 * link;
    link = branch[1 + (label[tl_first_probe + branch[0] / 31] >> branch[0] % 31 & 1)];
  }
  if (~link == TL_ACCEPTED)
    tl_log_match();
  else
    now.watch_state = ~link;
}

static void tl_cycle_ends(void) {
  if (tl_monitors)
    tl_step_monitor();
  else
    tl_log_cycle(1);
}
