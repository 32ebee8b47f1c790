/* A command that runs tests, in a process of its own, so that the UI stays usable and a stop is as clean as
 * Ctrl-C. One runs at a time. */
#pragma once

#include "tui/app.h"

typedef struct {
    const char *title;        /* "Verifying" */
    const char *const *words; /* the command and its own flags */
    const char *const *ids;   /* may be NULL */
    const char *stdout_path;
    void (*finish)(App *app); /* called once it has ended and the project is up to date */
} BackgroundPlan;

/* Whether tests can be run now. If not, the message line says why. */
bool background_is_available(App *app);
void background_start(App *app, const BackgroundPlan *plan);
void background_advance(App *app);
void background_draw(const App *app, Pen pen);
/* Shows the output of a command that failed. */
void background_show_failure(App *app);
void background_stop(App *app);
/* Stops it, and waits until it has stored what is finished. `finish` is not called. */
void background_end(App *app);
