/* Supervises a train's speed against the permitted one. Call the step whenever there are new readings. */
#ifndef CEILING_SPEED_MONITOR_H
#define CEILING_SPEED_MONITOR_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { DISPLAY_NORMAL, DISPLAY_OVERSPEED, DISPLAY_WARNING, DISPLAY_INTERVENTION } Display;
typedef enum { BRAKE_NONE, BRAKE_SERVICE, BRAKE_EMERGENCY } Brake;
typedef enum { NORMAL, OVERSPEED, WARNING, SERVICE_BRAKE, EMERGENCY_BRAKE } Status;

typedef struct {
  uint16_t estimated, permitted; /* tenths of a km/h */
  bool active, may_revoke, has_service_brake;
} SpeedInputs;

typedef struct {
  Display display;
  bool show_sbi_speed;
  Brake brake;
} SpeedOutputs;

typedef struct {
  Status status;
} CeilingSpeedMonitor;

void ceiling_speed_monitor_init(CeilingSpeedMonitor* monitor);
void ceiling_speed_monitor_step(CeilingSpeedMonitor* monitor, const SpeedInputs* in, SpeedOutputs* out);

#endif
