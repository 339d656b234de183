/* Which values of some inputs to try: the number of situations; each one's key, first row and last row; and the rows.
   Any other values do the same as one of these, or are refused. */
{numbers}c_decl {{
extern void abort(void);
static int {table}_situation(int key) {{
  int low = 0, high = {table}_at(0);
  while (low < high) {{
    int middle = (low + high) / 2, found = {table}_at(1 + 3 * middle);
    if (found == key) return 1 + 3 * middle;
    if (found < key) low = middle + 1; else high = middle;
  }}
  abort();
}}
}}
