/* Loading and editing a registry or a list that is only in memory. */
#pragma once

#include "model/edit/edit.h"
#include "model/match/registry.h"

#define YAML_PATH "unskip.yaml"

typedef struct {
    const char *path;
    const char *format; /* NULL for a YAML registry */
    const char *text;
} Document;

/* Any file that it names is missing. */
Registry *document_load(Document document, GError **error);
/* The text after the edits, or NULL if the editor refuses them all. */
char *document_edit(Document document, const GPtrArray *edits);
/* Aborts, and shows the text, unless it loads. */
Registry *document_load_written(Document document);
/* Removes some entries, then all, and demotes the skips. Each result must load. */
void check_edits(Document document, const Registry *registry);
/* The entries have their places in the text, and are the same when written as YAML and read back. */
void check_entries(Document document, const Registry *registry);
