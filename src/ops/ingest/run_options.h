/* What a user says about a run, checked and turned into the run's header. */
#pragma once

#include "ops/project.h"

/* As typed; any may be NULL. */
typedef struct {
    char **tags; /* K=V */
    char *name, *shard, *at, *commit, *branch, *exit_status;
    gboolean complete, lifted, list;
} RunOptions;

/* Sets the run's config and tags. */
bool run_options_apply_tags(const RunOptions *options, Run *run, GError **error);
bool run_options_has_tag(const RunOptions *options, const char *key);
/* Both are 0 for NULL. */
bool shard_parse(const char *text, guint *index, guint *count, GError **error);
/* A run without files or rows. Its `times.first` is 0 unless the options give it. */
Run *run_options_header(const RunOptions *options, guint *shard, GError **error);
/* Records which code the run tested, and which entries were in place. */
bool run_options_apply_checkout(const RunOptions *options, Project *project, Run *run, GError **error);
