/*
 * {name}, written by Trapline.
{notes} */
{declarations}
active proctype model() {{
{body}}}
{claims}
