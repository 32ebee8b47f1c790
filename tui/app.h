/* The state of the terminal UI. */
#pragma once

#include "base/child.h"
#include "ops/edit/proposal.h"
#include "ops/query/cell_lookup.h"
#include "ops/query/check.h"
#include "rerun/progress.h"
#include "tui/options.h"
#include "tui/view.h"

enum { TAB_COUNT = ACTION_RUNS - ACTION_ENTRIES + 1 };

/* What `prune` is asked for. */
typedef struct {
    Action action; /* ACTION_PRUNE, ACTION_REMOVE, ACTION_NARROW or ACTION_DEMOTE */
    char **ids;    /* NULL for ACTION_PRUNE */
} Pruning;

/* A page over the whole view. */
typedef struct {
    char *title;
    Page *page;
    GArray *rewrites; /* what `y` writes; may be NULL */
    bool undoes;
    char *done;      /* the message to show once they are written */
    Pruning pruning; /* where they come from; its action is ACTION_NONE for any other patch */
} Overlay;

typedef struct {
    char *label; /* NULL while nothing is asked */
    GString *text;
    /* Each may be NULL. `changed` is also called with "" when the prompt is cancelled. */
    void (*changed)(App *app, const char *text);
    void (*entered)(App *app, const char *text);
} Prompt;

typedef struct {
    const char *title;
    void (*finish)(App *app);
    Child child;
    GString *output; /* without the lines of progress */
    TestProgress progress;
    bool has_progress;
    guint rounds;
    bool is_stopping;
} Background;

typedef struct Trial Trial;

struct App {
    const TuiOptions *options;
    Project *project; /* NULL if it cannot be loaded; `fault` says why */
    char *fault;
    Judgement *judgement;
    CellLookup *lookup;
    gint64 history_changed_at;

    GPtrArray *tabs[TAB_COUNT]; /* each a stack of views */
    guint tab;
    bool details_have_focus;
    int list_height;
    int details_height;
    Overlay overlay;
    Prompt prompt;
    char *message;
    Style message_style;

    GPtrArray *undo; /* of rewrites */
    Background background;
    guint stale_before_verifying;
    Trial *trial; /* may be NULL */
    bool quits;
};

/* The view in front. It is loaded, unless there is no project or it is still being prepared. */
View *app_view(App *app);
/* Takes the view. */
void app_push(App *app, View *view);
void app_unload(App *app);
void app_reload(App *app);
/* Reloads if a file or the history has changed outside. Returns whether it did. */
bool app_refresh(App *app);
/* Lets other processes write the history. If results could not be read, it reloads and says so. */
void app_end_reading(App *app);

void app_say(App *app, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Takes the page. */
void app_show(App *app, const char *title, Page *page);
void app_close_overlay(App *app);
void app_ask(App *app, Prompt prompt, const char *text);

/* The ids, lent, in an array that ends with NULL. Says so in the message line if there are none. */
GPtrArray *app_selected_entry_ids(App *app);

/* The gate on the newest run; NULL, with an error, if there is none. */
Check *app_check(App *app, GError **error);
