/* The verdicts, for people and as JSON. */
#pragma once

#include "ops/query/choice.h"
#include "ops/query/status.h"

typedef struct {
    Project *project;
    const Judgement *judgement;
    const GPtrArray *chosen; /* the Entries that it is about; NULL for all */
    EntryChoice choice;      /* what chose them, for the commands that it suggests */
    GPtrArray *listed;       /* the assessments to list; NULL for the usual ones */
    /* Where `verify` has just done all that it can, or NULL. */
    const char *verified_config;
    const Facets *verified_tags;
} StatusReport;

/* Usually lists the stale entries, or all of a short choice. */
void status_print_text(const StatusReport *report);
/* Usually lists every entry. */
Json *status_to_json(const StatusReport *report);
void status_print_json(const StatusReport *report);

/* "judged on 3 runs of cpu, cuda" */
char *status_describe_basis(const History *history, const Judgement *judgement);
/* A warning about evidence from uncommitted changes, or NULL. */
char *status_describe_dirty(const Judgement *judgement);
