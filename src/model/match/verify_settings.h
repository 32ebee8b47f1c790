/* What a registry says about re-running its tests. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    RUNNER_NONE,
    RUNNER_PYTEST,
    RUNNER_GTEST,
    RUNNER_LIT,
    RUNNER_CTEST,
    RUNNER_REFERENCE,
    RUNNER_COMMAND,
    RUNNER_UNITTEST
} RunnerKind;

/* From RUNNER_PYTEST on; ends with NULL. */
extern const char *const runner_names[];

/* A program that runs ONNX models. */
typedef struct {
    const char *shipped; /* the name of one of ours, or NULL */
    GPtrArray *command;  /* else its words */
} DriverSettings;

typedef struct {
    const char *dtype; /* as written */
    unsigned line;
    double rtol, atol; /* negative if not set */
} DtypeTolerance;

typedef struct {
    RunnerKind runner;
    GPtrArray *command;     /* of words */
    GPtrArray *build;       /* of words; empty if there is nothing to build */
    GPtrArray *environment; /* NAME=VALUE */
    double timeout;
    guint64 memory; /* the cap on each process tree, in bytes; 0 for the default */

    /* For the reference runner; the texts may be NULL. */
    char *cases, *python, *device;
    DriverSettings subject, reference;
    GArray *tolerances;
} VerifySettings;

VerifySettings verify_settings_new(void);
void verify_settings_clear(VerifySettings *settings);
/* This program's environment with the registry's variables. */
char **verify_settings_environment(const VerifySettings *settings);

static inline bool driver_is_set(const DriverSettings *driver)
{
    return driver->shipped || driver->command->len;
}
