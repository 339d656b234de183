#include "environment.h"

#include <stdlib.h>
#include <string.h>

static bool keeps_setting(History* history, int setting) {
  const bool kept = !history->started || history->setting == setting;
  history->started = true;
  history->setting = (uint8_t)setting;
  return kept;
}

static bool moves_slowly(History* history, int value, int initial, int largest_step) {
  const int previous = history->started ? history->previous : initial;
  history->previous = (uint8_t)value;
  return abs(value - previous) <= largest_step;
}

static bool anything(History* history, const int* in) {
  (void)history;
  (void)in;
  return true;
}

static bool level_crossing(History* history, const int* in) {
  enum { APPROACH_CYCLES = 80 };
  const bool announced = in[0];
  const bool enters = in[1] && !history->previous;
  if (enters && !(announced && history->held == APPROACH_CYCLES)) return false;
  if (history->held < APPROACH_CYCLES) history->held++;
  if (!announced) history->held = 0;
  history->previous = (uint8_t)in[1];
  return true;
}

static bool burner_control(History* history, const int* in) { return keeps_setting(history, in[4]); }

static bool ceiling_speed_monitor(History* history, const int* in) { return keeps_setting(history, in[4]); }

static bool overtemperature_trip(History* history, const int* in) {
  return moves_slowly(history, in[0], 20, 4) && keeps_setting(history, in[2]);
}

static bool two_hand_press(History* history, const int* in) {
  return moves_slowly(history, in[4], 0, 1) && keeps_setting(history, in[5]);
}

static const Environment environments[] = {
    {"shared_emergency_stop", {1, 1, 1, 255}, anything},
    {"emergency_stop", {1, 1, 1, 200}, anything},
    {"level_crossing", {1, 1, 1}, level_crossing},
    {"therac25_repaired", {5}, anything},
    {"burner_control", {1, 1, 1, 1, 1}, burner_control},
    {"overtemperature_trip", {160, 1, 1}, overtemperature_trip},
    {"two_hand_press", {1, 1, 1, 1, 2, 1}, two_hand_press},
    {"ceiling_speed_monitor", {1, 3500, 3500, 1, 1}, ceiling_speed_monitor},
};

const Environment* find_environment(const char* name) {
  for (size_t i = 0; i < sizeof environments / sizeof *environments; ++i) {
    if (strcmp(environments[i].name, name) == 0) return &environments[i];
  }
  return NULL;
}
