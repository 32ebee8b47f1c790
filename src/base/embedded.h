/* Files of the source tree that are compiled into the program, so that it needs no install path. */
#pragma once

typedef struct {
    const char *path;
    const char *text;
} EmbeddedFile;

/* Sorted by path; ends with a NULL path. */
extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
const char *embedded_text(const char *path);
/* The same for the first file whose path starts so. */
const char *embedded_text_by_prefix(const char *prefix);
