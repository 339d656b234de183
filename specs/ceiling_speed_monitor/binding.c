#include "binding.h"
#include "ceiling_speed_monitor.h"

static const char* const displays[] = {"normal", "overspeed", "warning", "intervention", NULL};
static const char* const brakes[] = {"none", "service", "emergency", NULL};

static void init(void* state) { ceiling_speed_monitor_init(state); }

static void step(void* state, const int* in, int* out) {
  const SpeedInputs inputs = {.active = in[0],
                              .estimated = (uint16_t)in[1],
                              .permitted = (uint16_t)in[2],
                              .may_revoke = in[3],
                              .has_service_brake = in[4]};
  SpeedOutputs outputs = {0};
  ceiling_speed_monitor_step(state, &inputs, &outputs);
  out[0] = (int)outputs.display;
  out[1] = outputs.show_sbi_speed;
  out[2] = (int)outputs.brake;
}

const Binding binding = {
    .inputs = {{"active", SIGNAL_BOOL},
               {"V_est", SIGNAL_TENTHS},
               {"V_mrsp", SIGNAL_TENTHS},
               {"allowRevokeEB", SIGNAL_BOOL},
               {"SBAvailable", SIGNAL_BOOL}},
    .outputs = {{"display", SIGNAL_ENUM, displays}, {"show_sbi_speed", SIGNAL_BOOL}, {"brake", SIGNAL_ENUM, brakes}},
    .state_size = sizeof(CeilingSpeedMonitor),
    .init = init,
    .step = step,
};
