/* The foreign list formats, behind one table. */
#pragma once

#include "base/splice.h"
#include "model/edit/list_addition.h"
#include "model/match/include.h"

const Importer *importer_get(void);

/* Makes or refuses each of the edits, whose entries are all written in the text of `splices`. */
bool import_edit(const GPtrArray *edits, Splices *splices, GError **error);

/* Writes entries for the addition's tests into the text of `splices`, or refuses them. */
bool import_add(ListAddition *addition, Splices *splices, GError **error);

/* Whether the entry's list, whose text is `file_text`, has words for `when` as a Narrowing's condition. YAML
 * always has. A list's words may be coarser: onnxscript reads `torch < 2.3` back as `torch < 2.3.dev0`, and
 * `os == windows` as any `os` that starts with `win`. */
bool import_can_say(const Entry *entry, const char *file_text, const Condition *when);

/* The text of a list whose entries were deleted to lift them, made fit for its harness. */
char *import_mend_emptied(const char *format, const char *text);
/* The text of a file with tracers in place of these pytest marks; see pytest/trace.h. */
char *import_trace_marks(const GPtrArray *entries, const char *text);
/* Whether the entry is in a list that a known harness reads by itself, and that no other tests obey. */
bool import_has_own_harness(const Entry *entry);
/* Whether tests in any file of the suite may obey its list. */
bool import_serves_many_files(const Entry *entry);
/* Whether it is in a list that any harness may read in its own way, or none. */
bool import_is_plain_line(const Entry *entry);

typedef struct {
    const char *format;
    const char *preset; /* the facet preset that suits its tests, or NULL */
    bool takes_entries; /* `add` can write to it */
} KnownList;

/* What the file at this path is, going by where projects keep their lists; a NULL format if nothing. */
KnownList import_recognise(const char *path);
/* For the formats gtest and lit. */
bool import_has_marks(const char *format, const char *text);
