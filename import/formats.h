/* The loader and the editor of each format, for the table in import.c, and what they share. */
#pragma once

#include "base/listing.h"
#include "model/edit/edit.h"
#include "model/match/include.h"

typedef struct {
    const char *name;
    bool (*load)(const Include *include, const char *text, Registry *registry, GError **error);
    /* Makes each of `edits`, whose entries are all written in `splices->text`, or calls edit_refuse() on it.
     * The result is loaded and checked before anything is written. */
    bool (*edit)(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
    const char *usual_path; /* a regex; may be NULL */
    const char *preset;     /* the facet preset that suits its tests; may be NULL */
    bool needs_preset;      /* its entries name the preset's facets, so including it brings the preset in */
    /* Whether `edit` can write `when` for this entry. NULL if the format has no conditions. */
    bool (*can_say)(const Entry *entry, const char *text, const Condition *when);
} Format;

extern const Format format_lines;
extern const Format format_iree;
extern const Format format_pytorch_onnx;
extern const Format format_onnxruntime;
extern const Format format_onnxscript;
extern const Format format_torch_mlir;

/* Applies the include's `expect` and `config`, counts the entry as exact or as having an unknown condition,
 * and hands it to the registry. Set its `offset` first. */
bool import_add_entry(const Include *include, Registry *registry, Entry *entry, GError **error);

/* The same for a name that the list takes out of an entry; see Registry.exemptions. */
void import_add_exemption(const Include *include, Registry *registry, Entry *exemption);

/* Counts and reports something that may mask tests, and that no entry stands for. */
void import_pass_over(Registry *registry, const char *file, unsigned line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
