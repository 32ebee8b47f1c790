/* The project that `sweep` works on. Where there is no registry, one is made up and never written. */
#pragma once

#include "ops/project.h"
#include "ops/starter/starter.h"

typedef struct {
    ProjectOptions project;
    const char *const *paths;   /* without a registry, some of them may be lists */
    const char *const *command; /* NULL or empty for the registry's */
    const char *build;          /* as for a shell; may be NULL */
} SweepProjectOptions;

typedef struct {
    Project *project;
    Starter *starter;     /* NULL if there is a registry */
    bool has_own_command; /* the user gave it, so it runs in the working directory */
} SweepProject;

SweepProject *sweep_project_open(const SweepProjectOptions *options, GError **error);
void sweep_project_free(SweepProject *project);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepProject, sweep_project_free)
