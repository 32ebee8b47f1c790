/* Builds a registry and a history in memory, from one line of words for each run:
 *
 *   a:F b:P    the tests and their results: P passed, F failed, M did both, S was skipped, L was listed
 *   os=linux   a tag; `config` gives the config
 *   @3         the revision that it ran on, which also stands for its tree
 *   day:40     when it ran; by default an hour after the run before
 *   file:x     its file has no timestamp, and these bytes
 *   took:2     the duration of the results that follow
 *   more:30    so many other tests passed
 *   and the flags in scene.c, such as `complete` or `foreign`.
 *
 * Runs are parted by ";", and "3x" repeats one. */
#pragma once

#include "model/judge/verdict.h"
#include "registry/load.h"

typedef struct {
    Sources *sources;
    Registry *registry;
    Ancestry *ancestry;
    History *history;
    gint64 now;
} Scene;

/* `registry` is the inside of a flow mapping, without `version`. The revisions are those of:
 *
 *   1 - 2 - 3 - 5 - 6
 *        \     /
 *         - 4 -
 */
Scene *scene_new(const char *registry, const char *runs);
void scene_free(Scene *scene);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)
