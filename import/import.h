/* The foreign list formats, behind one table. */
#pragma once

#include "model/include.h"

const Importer *importer_get(void);

typedef struct {
    const char *format;
    const char *preset; /* the facet preset that suits its tests, or NULL */
} KnownList;

/* What the file at this path is, going by where projects keep their lists; a NULL format if nothing. */
KnownList import_recognise(const char *path);
