/* Serves a controller to `trapline run`: one JSON request on each line of input, one reply on each line of output. */
#define _POSIX_C_SOURCE 200809L

#include "binding.h"

#include <cJSON.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_value(const Signal* signal, const cJSON* json, int* value) {
  if (signal->type == SIGNAL_BOOL) {
    *value = cJSON_IsTrue(json);
    return cJSON_IsBool(json);
  }
  if (signal->type == SIGNAL_INT) {
    if (!cJSON_IsNumber(json)) return false;
    *value = json->valueint;
    return true;
  }
  if (signal->type == SIGNAL_TENTHS) {
    if (!cJSON_IsNumber(json)) return false;
    *value = (int)(json->valuedouble * 10 + (json->valuedouble < 0 ? -0.5 : 0.5));
    return true;
  }
  if (!cJSON_IsString(json)) return false;
  for (*value = 0; signal->literals[*value]; ++*value) {
    if (strcmp(signal->literals[*value], json->valuestring) == 0) return true;
  }
  return false;
}

static cJSON* write_value(const Signal* signal, int value) {
  if (signal->type == SIGNAL_BOOL) return cJSON_CreateBool(value);
  if (signal->type == SIGNAL_INT) return cJSON_CreateNumber(value);
  if (signal->type == SIGNAL_TENTHS) return cJSON_CreateNumber(value / 10.0);
  return cJSON_CreateString(signal->literals[value]);
}

static bool run_cycle(void* state, const cJSON* inputs, cJSON* reply) {
  int in[MAX_SIGNALS] = {0};
  int out[MAX_SIGNALS] = {0};
  for (int i = 0; binding.inputs[i].name; ++i) {
    const Signal* signal = &binding.inputs[i];
    if (!read_value(signal, cJSON_GetObjectItemCaseSensitive(inputs, signal->name), &in[i])) {
      fprintf(stderr, "the request has no valid value for the input '%s'\n", signal->name);
      return false;
    }
  }
  binding.step(state, in, out);
  cJSON* outputs = cJSON_AddObjectToObject(reply, "out");
  for (int i = 0; binding.outputs[i].name; ++i) {
    cJSON_AddItemToObject(outputs, binding.outputs[i].name, write_value(&binding.outputs[i], out[i]));
  }
  return true;
}

static bool send_reply(const cJSON* reply) {
  char* text = cJSON_PrintUnformatted(reply);
  const bool sent = text && puts(text) != EOF && fflush(stdout) == 0;
  cJSON_free(text);
  return sent;
}

static bool serve(void* state, const char* line) {
  cJSON* request = cJSON_Parse(line);
  cJSON* reply = cJSON_CreateObject();
  const cJSON* inputs = cJSON_GetObjectItemCaseSensitive(request, "in");
  bool served = false;
  if (cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(request, "reset"))) {
    binding.init(state);
    served = send_reply(reply);
  } else if (cJSON_IsObject(inputs)) {
    served = run_cycle(state, inputs, reply) && send_reply(reply);
  } else {
    fprintf(stderr, "expected {\"reset\": true} or {\"in\": {...}}, but read: %s", line);
  }
  cJSON_Delete(reply);
  cJSON_Delete(request);
  return served;
}

int main(void) {
  void* state = calloc(1, binding.state_size);
  if (!state) return EXIT_FAILURE;
  binding.init(state);

  char* line = NULL;
  size_t capacity = 0;
  bool healthy = true;
  while (healthy && getline(&line, &capacity, stdin) > 0) healthy = serve(state, line);
  free(line);
  free(state);
  return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}
