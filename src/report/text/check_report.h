/* The gate's findings, for people and as JSON. */
#pragma once

#include "ops/query/check.h"

typedef struct {
    Project *project;
    const Check *check;
    /* The flags and files that name this run on a command line, with a leading space. */
    const char *run_words;
    bool ok;
    bool all; /* do not shorten long lists */
} CheckReport;

bool check_print_text(const CheckReport *report, GError **error);
bool check_print_json(const CheckReport *report, GError **error);

/* Each of these three is NULL for a finding that has none. */
const char *check_finding_test(const CheckReport *report, const Finding *finding);
const Facets *check_finding_sample(const CheckReport *report, const Finding *finding);
char *check_resolving_command(const CheckReport *report, const Finding *finding);
/* "3 unexpected passes" */
char *check_count_phrase(FindingKind kind, guint count);
/* "3 unexpected passes, 1 expired entry in run 4 (20 tests: 20 pass)" */
char *check_summary(const Check *check);
