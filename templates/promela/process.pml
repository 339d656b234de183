  /* Cycle 0: the entry actions of the initial states. */
{start}
end:
  do
  :: atomic {{
    /* One cycle. Inputs that the assumptions refuse leave the state as it was. */
    {may_go_on} ->
{choices}{cycle}
  }}
  od
