/* What a narrowing is to free, and what it must leave covered. */
#pragma once

#include "model/edit/edit.h"
#include "model/judge/verdict.h"

typedef struct {
    bool (*is_freed)(const Cell *cell, void *data);
    void *data;
    /* Whether the entry's own list has words for a condition. */
    bool (*can_say)(const Entry *entry, const Condition *when, void *project);
    void *project;

    bool by_name;        /* the history may lack tests, so only named ones are freed */
    bool keeps_configs;  /* a config or an environment that no run has had stays covered */
    bool spares_default; /* and so does the default config */
} NarrowRules;
