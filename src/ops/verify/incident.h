/* A crash or a bad exit of several tests at once. Unless a smaller batch does the same, any of them may have
 * caused it. */
#pragma once

#include "ops/project.h"

typedef enum { INCIDENT_CRASH, INCIDENT_BAD_EXIT } IncidentKind;

typedef struct {
    IncidentKind kind;
    GPtrArray *suspects; /* of Target */
    char *end;
    bool is_explained;
} Incident;

Incident *incident_new(IncidentKind kind, const GPtrArray *suspects, const char *end);
void incident_free(Incident *incident);
/* Voids the suspects' passes in `run`, says so, and tells their Targets how to run next. */
void incident_doubt_suspects(const Incident *incident, Project *project, Run *run);
