/* What is read from the lists, and how well that fits the known tests. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/query/better_matching.h"
#include "ops/starter/starter.h"

typedef struct {
    const Account *account;
    GPtrArray *assessments; /* of its entries */
    GPtrArray *warnings;    /* about its file */
    ListFit fit;
    MatchingTrial better; /* matches nothing unless it fits much better */
} PreviewedList;

typedef struct {
    Project *project;
    Starter *starter;       /* stands in for a registry that is missing, or that lacks the list; else NULL */
    const FoundList *found; /* the starter's, for the list that was asked for; else NULL */
    const char *file;       /* that list, as the registry has it; NULL for all */

    /* After list_preview_judge(). */
    Judgement *judgement;
    GArray *lists;      /* of PreviewedList */
    guint source_files; /* those with marks, which are not among the lists unless one was asked for */
    bool knows_tests;
} ListPreview;

/* `list` is a file or a folder, and may be NULL. */
ListPreview *list_preview_open(ProjectOptions options, const char *list, GError **error);
/* Call it once the project's history is loaded. */
void list_preview_judge(ListPreview *preview);
/* Whether its description is taken to be wrong. */
bool list_preview_is_wrong(const ListPreview *preview, const PreviewedList *list);
void list_preview_free(ListPreview *preview);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListPreview, list_preview_free)
