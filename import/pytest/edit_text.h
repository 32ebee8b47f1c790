/* Changes a Python file in rounds. Each round sees the text and the tree that the last one left, so a step
 * need not know what other steps take away. Steps of one round keep apart by claiming their places. */
#pragma once

#include "import/pytest/edit_file.h"

/* New code is broken up where it would be wider than this, which is black's default. */
enum { EDITOR_LINE_WIDTH = 88 };

typedef struct {
    const char *path;
    bool is_shared; /* other files import this one */
    ParsedFile *original;
    const ParsedFile *file; /* as the last round left it */

    ParsedFile *edited;
    GArray *origins; /* for each byte of `file`, its offset in `original` */
    GArray *changes;
    GArray *claims;
} MarkEditor;

MarkEditor *editor_new(const char *path, const char *text, GError **error);
void editor_free(MarkEditor *editor);

/* Claims all that a step at this node may change. False if the step must wait for the next round. */
bool editor_claim(MarkEditor *editor, const PyNode *node);
void editor_replace(MarkEditor *editor, Span span, const char *with);
/* Applies the round's changes, which ends the life of every node and token of `file`. */
bool editor_end_round(MarkEditor *editor, GError **error);
/* Writes what all rounds have changed. */
void editor_write(const MarkEditor *editor, Splices *splices);

/* Where a span of `original` is now. False if its first or last byte is gone. */
bool editor_follow(const MarkEditor *editor, Span *span);
/* The simple statement of `original` that this one was, or NULL if its start is new. */
const PyNode *editor_original_statement(const MarkEditor *editor, const PyNode *statement);
/* False for a new byte. */
bool editor_origin(const MarkEditor *editor, size_t offset, size_t *origin);
/* Whether an earlier round has changed something within the span. */
bool editor_has_changed(const MarkEditor *editor, Span span);

static inline void editor_delete(MarkEditor *editor, Span span)
{
    editor_replace(editor, span, "");
}

static inline void editor_insert(MarkEditor *editor, size_t at, const char *with)
{
    editor_replace(editor, (Span){at, at}, with);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MarkEditor, editor_free)
