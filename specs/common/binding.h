/* What a controller tells the main loop about itself. Each program links exactly one binding. */
#ifndef BINDING_H
#define BINDING_H

#include <stddef.h>

enum { MAX_SIGNALS = 16 };

/* SIGNAL_TENTHS is a decimal with a step of 0.1, which the controller sees as a count of tenths. */
typedef enum { SIGNAL_BOOL, SIGNAL_INT, SIGNAL_TENTHS, SIGNAL_ENUM } SignalType;

typedef struct {
  const char* name; /* as in the model; NULL ends a list */
  SignalType type;
  const char* const* literals; /* of an enumeration, in the order of their values; NULL ends them */
} Signal;

typedef struct {
  Signal inputs[MAX_SIGNALS + 1];
  Signal outputs[MAX_SIGNALS + 1];
  size_t state_size;
  void (*init)(void* state);
  void (*step)(void* state, const int* in, int* out); /* values stand in the order of the lists above */
} Binding;

extern const Binding binding;

#endif
