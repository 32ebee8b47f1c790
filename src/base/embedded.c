#include "base/embedded.h"

#include <string.h>

const char *embedded_text(const char *path)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    return NULL;
}

const char *embedded_text_by_prefix(const char *prefix)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (strncmp(file->path, prefix, strlen(prefix)) == 0)
            return file->text;
    return NULL;
}
