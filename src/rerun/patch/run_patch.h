/* Changed texts that some runs of tests get in place of a project's files, and whether the tests read them.
 */
#pragma once

#include "base/stand_ins.h"

typedef struct {
    const char *path; /* interned */
    char *real_path;
    char *text, *real_text;
    bool is_folder;     /* then the texts are those of base/folder_text.h */
    bool is_registry;   /* or a YAML file that it includes */
    bool defines_tests; /* so a file that is like it has other tests, and is no copy */
    bool is_plain_list;
    StandInWay way; /* set when the patch is applied */
    bool was_read;  /* by the tests or the build, with this text */
    bool is_needed; /* the tests at hand depend on it */
} PatchedFile;

typedef enum {
    MASKS_LIFTED,   /* the runner's own switches lift what they can, too */
    MASKS_IN_FORCE, /* the tests run the ordinary way */
} MaskMode;

typedef struct {
    MaskMode mode;
    GPtrArray *files; /* of PatchedFile */
    Scratch *folder;  /* of stand-ins; NULL until the patch is applied */
    bool is_void;     /* it could not be written, so what the tests read says nothing */
} RunPatch;

RunPatch *run_patch_new(MaskMode mode);
void run_patch_free(RunPatch *patch);
/* Copies the texts. */
PatchedFile *run_patch_add(RunPatch *patch, const char *path, const char *real_text, const char *text);
/* NULL if the patch leaves the file alone. */
PatchedFile *run_patch_find(const RunPatch *patch, const char *path);
bool run_patch_was_read(const RunPatch *patch, const char *path);

/* Takes the set of real paths that were read during a run. Fails if one is a stale copy of a patched file.
 * `unwatched` maps the files that they may have read unseen to the cause. */
bool run_patch_note_reading(RunPatch *patch, GHashTable *read_paths, GHashTable *unwatched, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunPatch, run_patch_free)
