#include "ceiling_speed_monitor.h"

/* Speeds are counted in six-thousandths of a km/h, which makes every margin a whole number. */
enum { KMH = 6000, TENTH = 600, LOW_SPEED = 660000 };

static int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }

static int32_t warning_margin(int32_t permitted) {
  if (permitted <= LOW_SPEED) return 4 * KMH;
  return smaller(KMH / 3 + permitted / 30, 5 * KMH);
}

static int32_t service_margin(int32_t permitted) {
  if (permitted <= LOW_SPEED) return 55 * KMH / 10;
  return smaller(55 * KMH / 100 + 45 * permitted / 1000, 10 * KMH);
}

static int32_t emergency_margin(int32_t permitted) {
  if (permitted <= LOW_SPEED) return 75 * KMH / 10;
  return smaller(75 * permitted / 1000 - 75 * KMH / 100, 15 * KMH);
}

static Status supervise(Status status, const SpeedInputs* in) {
  const int32_t permitted = in->permitted * TENTH;
  const int32_t excess = in->estimated * TENTH - permitted;
  if (status == EMERGENCY_BRAKE) {
    if (in->estimated == 0 || (excess <= 0 && in->may_revoke)) return NORMAL;
    return status;
  }
  if (excess <= 0) return NORMAL;
  if (status == NORMAL) status = OVERSPEED;
  if (status == OVERSPEED && excess > warning_margin(permitted)) status = WARNING;
  if (status == WARNING && excess > service_margin(permitted)) status = SERVICE_BRAKE;
  if (status == SERVICE_BRAKE && excess > emergency_margin(permitted)) status = EMERGENCY_BRAKE;
  return status;
}

static Display display_for(Status status) {
  switch (status) {
  case NORMAL: return DISPLAY_NORMAL;
  case OVERSPEED: return DISPLAY_OVERSPEED;
  case WARNING: return DISPLAY_WARNING;
  default: return DISPLAY_INTERVENTION;
  }
}

static Brake brake_for(Status status, bool has_service_brake) {
  if (status < SERVICE_BRAKE) return BRAKE_NONE;
  return status == SERVICE_BRAKE && has_service_brake ? BRAKE_SERVICE : BRAKE_EMERGENCY;
}

void ceiling_speed_monitor_init(CeilingSpeedMonitor* monitor) { monitor->status = NORMAL; }

void ceiling_speed_monitor_step(CeilingSpeedMonitor* monitor, const SpeedInputs* in, SpeedOutputs* out) {
  monitor->status = in->active ? supervise(monitor->status, in) : NORMAL;
  out->display = display_for(monitor->status);
  out->show_sbi_speed = monitor->status != NORMAL;
  out->brake = brake_for(monitor->status, in->has_service_brake);
}
