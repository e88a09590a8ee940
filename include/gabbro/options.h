/* A solver's options as JSON, so that a program can be tuned without being rebuilt. docs/options.md has the format. */
#ifndef GABBRO_OPTIONS_H
#define GABBRO_OPTIONS_H

#include <gabbro/solve.h>

/* Sets the members that the text names, and leaves the others as they are. Those under "precond_options" go to
 * `precond`, to which options->precond_options then points; it must be NULL or point there already. A faulty text is
 * GABBRO_BAD_INPUT, and changes nothing. */
GABBRO_API gabbro_status gabbro_solver_options_parse(const char* json, int64_t length, gabbro_solver_options* options,
                                                     gabbro_precond_options* precond);

/* The same from a file. */
GABBRO_API gabbro_status gabbro_solver_options_read(const char* path, gabbro_solver_options* options,
                                                    gabbro_precond_options* precond);

/* The members that are not at their defaults, apart from a ready preconditioner and a near null space, which JSON does
 * not hold. `length` gets that of the text. `json` gets the text and a closing zero; it may be NULL to ask for the
 * length alone, and is refused if its capacity is too small. */
GABBRO_API gabbro_status gabbro_solver_options_format(const gabbro_solver_options* options, char* json,
                                                      int64_t capacity, int64_t* length);

/* The same to a file, which appears whole or not at all. */
GABBRO_API gabbro_status gabbro_solver_options_write(const char* path, const gabbro_solver_options* options);

#endif
