/* The gate's findings, for people and as JSON. */
#pragma once

#include "ops/check.h"

typedef struct {
    Project *project;
    const Check *check;
    const char
        *run_words; /* the flags and files that name this run on a command line, with a leading space */
    bool ok;
    bool all; /* do not shorten long lists */
} CheckReport;

bool check_print_text(const CheckReport *report, GError **error);
bool check_print_json(const CheckReport *report, GError **error);
