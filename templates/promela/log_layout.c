enum {{ TL_WIDEST = {widest} }};
static int tl_slice;

static void tl_read_state(int *w) {{
  switch (tl_slice) {{
{read_state}  }}
}}

static void tl_read_inputs(int *w) {{
  switch (tl_slice) {{
{read_inputs}  }}
}}

static void tl_read_label(int *w) {{
  switch (tl_slice) {{
{read_label}  }}
}}

static void tl_write_state(const int *w) {{
  switch (tl_slice) {{
{write_state}  }}
}}

static void tl_write_inputs(const int *w) {{
  switch (tl_slice) {{
{write_inputs}  }}
}}

