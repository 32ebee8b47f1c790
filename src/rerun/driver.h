/* A program that runs an ONNX model and writes its outputs. Ours stay open from model to model; any other
 * command is started once for each. */
#pragma once

#include "base/scratch.h"
#include "model/match/facets.h"
#include "model/match/verify_settings.h"

typedef struct Driver Driver;

typedef struct {
    const VerifySettings *settings;
    const char *folder; /* it runs there */
    double timeout;
} DriverSetup;

typedef struct {
    char *message; /* why it failed, or NULL */
    char *output;  /* the end of what it printed */
    bool crashed;  /* or hung */
} DriverFault;

void driver_fault_clear(DriverFault *fault);

Driver *driver_open(const DriverSettings *which, const DriverSetup *setup, GError **error);
void driver_free(Driver *driver);

/* Lends what one of our drivers found when it started. These are NULL for any other command. */
const Facets *driver_versions(const Driver *driver);
const char *driver_python_version(const Driver *driver);
const char *driver_packages(const Driver *driver);

/* Whether both are the same one of ours, or the same command. */
bool driver_is_same(const Driver *first, const Driver *second);

/* The paths are absolute. Fails only if the driver cannot be started. */
bool driver_run(Driver *driver, const char *model, const char *inputs, const char *outputs,
                DriverFault *fault, GError **error);
/* Lets one of our drivers exit. Fails if it then crashes or hangs, or a sanitizer objects. */
bool driver_finish(Driver *driver, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DriverFault, driver_fault_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Driver, driver_free)
