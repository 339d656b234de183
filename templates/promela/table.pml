/* The transitions of a machine: where each state's rows start and whether they are sorted; the rows, each as the bits of
   the inputs that it tests, their values and its move; and each move's target and outputs. */
{numbers}c_decl {{
static int {table}_move(int state, int inputs) {{
  int low = {table}_at(2 * state), end = {table}_at(2 * state + 2), high = end;
  while ({table}_at(2 * state + 1) && low < high) {{
    int row = low + (high - low) / 6 * 3;
    if ({table}_at(row + 1) < (inputs & {table}_at(row))) low = row + 3; else high = row;
  }}
  for (; low < end; low += 3)
    if ((inputs & {table}_at(low)) == {table}_at(low + 1)) return {table}_at(low + 2);
  return end == {table}_at(2 * state) ? 0 : -1;
}}
}}
