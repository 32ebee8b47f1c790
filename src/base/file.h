/* Paths, and reading the text files that people edit. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* The shortest readable path from the working directory to `path`. */
char *path_tidy(const char *path);
/* Absolute, and without symlinks. The file need not exist. */
char *path_resolve(const char *path);
/* `path` as it is meant in that folder; it may be absolute. */
char *path_from_folder(const char *folder, const char *path);
/* `path` as written in the file `naming_file`, tidied. */
char *path_beside(const char *naming_file, const char *path);

/* The rest of the absolute `path` after the folder, whose symlinks are followed; NULL if it lies elsewhere.
 */
char *path_under(const char *folder, const char *path);

bool file_check_text(const char *name, const char *text, size_t length, GError **error);
/* The whole file ("-" is standard input), which must be UTF-8. A byte order mark is kept. */
char *file_read_text(const char *path, GError **error);

/* The same two for source code, which may be in any encoding that has no zero bytes. */
bool file_check_source(const char *name, const char *text, size_t length, GError **error);
char *file_read_source(const char *path, GError **error);

/* Not even a broken link has that path. */
bool file_is_absent(const char *path);
/* Whether it holds just that text, or for NULL, is absent. */
bool file_has_text(const char *path, const char *text);

/* Whether the text is among the bytes of the file, which may be a program. */
bool file_holds(const char *path, const char *text);

enum { SCRATCH_BUFFER_BYTES = 64 * 1024 };

/* A temporary file without a name, for reading and writing. `buffer` must outlive it, and may be NULL. */
FILE *file_open_scratch(char buffer[SCRATCH_BUFFER_BYTES], GError **error);
/* Reports errno as a fault of such a file. */
bool file_fail_scratch(GError **error);
