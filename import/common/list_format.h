/* What each foreign format gives to the table in import.c. */
#pragma once

#include "base/splice.h"
#include "model/edit/list_addition.h"
#include "model/match/include.h"

typedef struct {
    const char *name;
    bool (*load)(const Include *include, const char *text, Registry *registry, GError **error);
    /* In place of `load`, for the source of tests. It reads the file itself, through cached_scan(), and
     * reports one that it cannot read with import_pass_over_file(). */
    bool (*load_source)(const Include *include, Registry *registry, GError **error);
    /* Once all lists are loaded, for what depends on other files. May be NULL. */
    void (*finish)(Registry *registry);
    /* Makes each of `edits`, whose entries are all written in `splices->text`, or calls edit_refuse() on it.
     * The result is loaded and checked before anything is written. */
    bool (*edit)(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
    /* Writes entries for the addition's tests, or calls failed_test_refuse() on those that it cannot mask.
     * The result is loaded and checked too. */
    bool (*add)(ListAddition *addition, Splices *splices, GError **error);
    /* Whether `edit` can write `when` for this entry. NULL if the format has no conditions. */
    bool (*can_say)(const Entry *entry, const char *text, const Condition *when);
    /* Mends the text from which every entry was deleted, if its harness needs that. May be NULL. */
    void (*mend_emptied)(Splices *splices);
    /* Whether `init` should include a file with this text. May be NULL. */
    bool (*has_marks)(const char *text);
    bool is_folder;                /* its text is that of base/folder_text.h */
    bool has_no_harness;           /* so it is not known whether the tests read it */
    bool serves_many_files;        /* of tests, so that running one of them does not show all that it masks */
    const char *usual_path;        /* a regex; may be NULL */
    const char *tolerances_ending; /* of a usual path whose file can mask no failure; may be NULL */
    const char *preset;            /* the facet preset that suits its tests; may be NULL */
    bool needs_preset; /* its entries name the preset's facets, so including it brings the preset in */
} ListFormat;
