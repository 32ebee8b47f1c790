/* Keys and the actions that they name. The help screen and the hint bar come from this one table. */
#pragma once

#include "tui/page.h"

typedef enum {
    ACTION_NONE,
    ACTION_DOWN,
    ACTION_UP,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_DOWN,
    ACTION_PAGE_UP,
    ACTION_HALF_DOWN,
    ACTION_HALF_UP,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_OPEN,
    ACTION_PANE,
    ACTION_BACK,
    ACTION_CLOSE,
    ACTION_ENTRIES,
    ACTION_FAILURES,
    ACTION_MATRIX,
    ACTION_RUNS,
    ACTION_ENVIRONMENTS,
    ACTION_FILTER,
    ACTION_MARK,
    ACTION_ROWS,
    ACTION_COLUMNS,
    ACTION_CONFIG,
    ACTION_VERIFY,
    ACTION_TRY,
    ACTION_TRY_STALE,
    ACTION_CANCEL,
    ACTION_REMOVE,
    ACTION_PRUNE,
    ACTION_NARROW,
    ACTION_DEMOTE,
    ACTION_ADD,
    ACTION_ACCEPT,
    ACTION_EDIT,
    ACTION_UNDO,
    ACTION_CONFIRM,
    ACTION_RELOAD,
    ACTION_HELP,
    ACTION_QUIT,
} Action;

Action keymap_find(gunichar key);
/* "d remove  v verify", as far as they fit. The list ends with ACTION_NONE. */
void keymap_put_hints(Pen *pen, const Action *actions);
Page *keymap_help(void);
