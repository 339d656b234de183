/*
 * Tests written by Trapline, in C99 with no heap. You supply trapline_reset and trapline_step. To declare what they need
 * in another file, define TRAPLINE_INTERFACE_ONLY there and include this one.
 */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Brings the system to its power-up state. */
void trapline_reset(void);
/* Runs one cycle, and sets every output. The constants below say where each signal is, and number the values of
   enumerations. A Boolean is 0 or 1, and a decimal is a count of its steps. */
void trapline_step(const int32_t *in, int32_t *out);

typedef struct {
  const char *test;
  const char *output; /* The first wrong one, or 0 if there is none. */
  uint32_t cycle;     /* From 1. */
  int32_t expected, actual;
} trapline_result;

/* Returns 1 if the test passes. */
int trapline_run_test(uint32_t number, trapline_result *result);
/* Returns how many tests do not pass. Each of them is given to `report`, unless that is 0. */
uint32_t trapline_run_all(void (*report)(const trapline_result *));

#ifdef __cplusplus
}
#endif
