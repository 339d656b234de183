/*
 * Slices that share one verifier, written by Trapline. The file "job" says which of them runs.
 * They use one pool of variables, numbered as in each slice.
 */
{declarations}
c_code {{
\#include "log.c"
}}
{processes}
init {{
  c_code {{ tl_open(); }};
  if
{runs}  fi
}}
