/* Quick answers about single cells and entries of a loaded project, for a screen that asks many. */
#pragma once

#include "ops/project.h"
#include "vcs/blame.h"

typedef struct Browser Browser;

Browser *browser_new(Project *project);
void browser_free(Browser *browser);

/* The cell's Rows, oldest first. */
GPtrArray *browser_results(Browser *browser, guint32 test, const char *config);
/* The newest of them, or NULL. `run` may be NULL. */
const Row *browser_result(Browser *browser, guint32 test, const char *config, const Run **run);
/* Valid until the next call. */
Subject browser_subject(Browser *browser, guint32 test, const char *config);
const char *browser_headline(Browser *browser, guint32 number);
/* The facets that tests can be sorted by, best first; there are at least two. */
const GPtrArray *browser_keys(Browser *browser);

/* NULL while git is being asked, in the background. Ask again once there is news. */
const Blame *browser_age(Browser *browser, const Entry *entry);
bool browser_is_busy(const Browser *browser);
bool browser_take_news(Browser *browser);
