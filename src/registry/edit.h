/* Edits the entries of a YAML registry in place. */
#pragma once

#include "base/splice.h"
#include "model/edit/edit.h"

/* Whether the anchor of an edited value goes, with the old value, to its first alias. */
typedef enum { ANCHORS_STAY, ANCHORS_MOVE } AnchorPolicy;

/* The entries of `edits` are all written in, or to be added to, the text of `splices`. */
bool registry_edit(const char *path, const GPtrArray *edits, AnchorPolicy anchors, Splices *splices,
                   GError **error);
