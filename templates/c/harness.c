/*
 * Runs a user's C code for Trapline; src/run/c_system.cpp is the other side. Numbers pass through a file that both map
 * into memory, so that the cycle of a crash or a hang is known. Each test gets a copy of this process, in which every
 * static variable has its power-up value.
 */
#undef main
#define _POSIX_C_SOURCE 200809L
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPLIES = 3 };

/* The numbers follow: the codes of the literals, then a row of inputs and outputs for each cycle. */
struct exchange { int codes, inputs, outputs, wanted; volatile int done; int status; };

void trapline_codes(double *codes);
void trapline_reset(void);
void trapline_step(const double *in, double *out);

static int orders;

static void reply(char letter) {
  if (write(REPLIES, &letter, 1) != 1) _exit(70);
}

static char next_order(void) {
  char letter;
  return read(orders, &letter, 1) == 1 ? letter : 0;
}

static void run_test(struct exchange *shared) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  trapline_reset();
  for (reply('k'); next_order() == 's'; reply('k')) {
    double *row = (double *)(shared + 1) + shared->codes;
    for (; shared->done < shared->wanted; ++shared->done, row += shared->inputs + shared->outputs)
      trapline_step(row, row + shared->inputs);
  }
  exit(0);
}

int main(int count, char **arguments) {
  const int file = count == 2 ? open(arguments[1], O_RDWR) : -1;
  struct exchange *shared = (struct exchange *)mmap(0, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  char order;
  orders = dup(0);
  if (shared == MAP_FAILED || !freopen("/dev/null", "r", stdin)) return 70;
  setvbuf(stdout, 0, _IOLBF, 0);
  trapline_codes((double *)(shared + 1));
  while ((order = next_order()) != 0) {
    const pid_t test = order == 'r' ? fork() : -1;
    if (test == 0) run_test(shared);
    if (order != 'r') continue;
    if (test < 0 || waitpid(test, &shared->status, 0) != test) return 70;
    reply('x');
  }
  return 0;
}
