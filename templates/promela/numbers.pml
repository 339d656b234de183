/* SPIN limits the size of a block, so the numbers come in pages. */
{pages}c_decl {{
static const int *const {table}_pages[] = {{ {page_names} }};
static int {table}_at(int i) {{ return {table}_pages[i / {page_size}][i % {page_size}]; }}
}}
