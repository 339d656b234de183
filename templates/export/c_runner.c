
int trapline_run_test(uint32_t number, trapline_result *result) {
  uint32_t step, repeat;
  int signal, has_compared = 0;
  result->test = trapline_test_ids[number];
  result->output = 0;
  result->cycle = 0;
  result->expected = result->actual = 0;
  trapline_reset();
  for (step = trapline_first_steps[number]; step < trapline_first_steps[number + 1]; ++step) {
    const trapline_cell *expected = trapline_steps[step].values + TRAPLINE_INPUTS;
    const trapline_cell *is_checked = expected + TRAPLINE_OUTPUTS;
    for (repeat = 0; repeat < trapline_steps[step].cycles; ++repeat) {
      int32_t in[TRAPLINE_INPUTS + 1], out[TRAPLINE_OUTPUTS + 1];
      for (signal = 0; signal < TRAPLINE_INPUTS; ++signal) in[signal] = trapline_steps[step].values[signal];
      /* An output that is left alone must not pass. */
      for (signal = 0; signal < TRAPLINE_OUTPUTS; ++signal) out[signal] = expected[signal] == -1 ? -2 : -1;
      ++result->cycle;
      trapline_step(in, out);
      for (signal = 0; signal < TRAPLINE_OUTPUTS; ++signal) {
        if (!is_checked[signal]) continue;
        has_compared = 1;
        if (out[signal] == expected[signal]) continue;
        result->output = trapline_output_names[signal];
        result->expected = expected[signal];
        result->actual = out[signal];
        return 0;
      }
    }
  }
  return has_compared;
}

uint32_t trapline_run_all(void (*report)(const trapline_result *)) {
  uint32_t number, failures = 0;
  for (number = 0; number < TRAPLINE_TESTS; ++number) {
    trapline_result result;
    if (trapline_run_test(number, &result)) continue;
    ++failures;
    if (report) report(&result);
  }
  return failures;
}
