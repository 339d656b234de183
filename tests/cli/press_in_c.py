"""The press of models.py in C. Macros switch its defects on."""

HEADER = """#include <stdbool.h>
typedef enum { LAMP_RED = 7, LAMP_OFF = 0, LAMP_GREEN = 3 } Lamp;
typedef struct { bool guard, start; unsigned char load; } PressInputs;
typedef struct { bool motor; Lamp lamp; } PressOutputs;
void press_step(const PressInputs *in, PressOutputs *out);
"""

SOURCE = """#include "press.h"
#include <stdio.h>
#include <stdlib.h>
#ifndef BRAKING
#define BRAKING 3
#endif
#ifndef WHILE_BRAKING
#define WHILE_BRAKING
#endif
static enum { IDLE, MOVING, STOPPING } state;
static int age;

void press_step(const PressInputs *in, PressOutputs *out) {
  if (in->load > 200)
    abort();
  if (state == IDLE && in->guard && in->start && in->load <= 80) {
    state = MOVING;
  } else if (state == MOVING && !in->guard) {
    state = STOPPING;
    age = 0;
  } else if (state == STOPPING && ++age >= BRAKING) {
    state = IDLE;
  }
  out->motor = state == MOVING;
  out->lamp = state == IDLE ? LAMP_OFF : state == MOVING ? LAMP_GREEN : LAMP_RED;
  if (state == STOPPING) { WHILE_BRAKING; }
}
"""

RUNNING = {"guard": True, "start": True, "load": 5}
OPENED = {**RUNNING, "guard": False}
SUITE = {
    "format": "trapline-suite", "version": 1, "model": {"name": "Press", "cycle_ms": 10}, "goals": [],
    "tests": [
        {"id": "brakes", "steps": [{"in": RUNNING, "out": {"motor": True, "lamp": "green"}, "cycles": 2},
                                   {"in": OPENED, "out": {"motor": False, "lamp": "red"}, "cycles": 3},
                                   {"in": OPENED, "out": {"lamp": "off"}, "cycles": 2}]},
        {"id": "rests", "steps": [{"in": OPENED, "out": {"motor": False, "lamp": "off"}}]}]}


def write_code(trapline):
    trapline.write("press.h", HEADER)
    return trapline.write("press.c", SOURCE)
