#include "tui/keymap.h"

typedef struct {
    Action action;
    gunichar keys[2];
    const char *label;
    const char *hint;
    const char *help;
    const char *heading; /* of the group that it starts */
} KeyBinding;

static const KeyBinding bindings[] = {
    {ACTION_ENTRIES, {'1'}, "1", NULL, "entries, by verdict", "Views"},
    {ACTION_FAILURES, {'2'}, "2", NULL, "the newest run's unexpected results, by cause"},
    {ACTION_MATRIX, {'3'}, "3", NULL, "the matrix of two facets"},
    {ACTION_RUNS, {'4'}, "4", NULL, "the runs; Enter compares two marked ones"},
    {ACTION_ENVIRONMENTS,
     {'E'},
     "E",
     "environments",
     "the environments, and how many entries each holds back"},
    {ACTION_VERIFY,
     {'v'},
     "v",
     "verify",
     "re-run the tests, in the background",
     "On the marked rows, else on the row or group under the cursor"},
    {ACTION_REMOVE, {'d'}, "d", "remove", "remove stale entries"},
    {ACTION_TRY, {'t'}, "t", "try and write", "try removing them, or the shown patch, and write what holds"},
    {ACTION_NARROW, {'n'}, "n", "narrow", "narrow entries to the tests that are not proven"},
    {ACTION_DEMOTE, {'m'}, "m", "demote", "demote skips whose tests fail cleanly to xfails"},
    {ACTION_ADD, {'a'}, "a", "add", "add an entry for a cause of failure"},
    {ACTION_EDIT, {'e'}, "e", "edit", "open the entry in $VISUAL or $EDITOR"},
    {ACTION_PRUNE, {'p'}, "p", "prune stale", "remove every stale entry", "Anywhere"},
    {ACTION_TRY_STALE, {'T'}, "T", NULL, "try removing every stale entry, and write what holds"},
    {ACTION_ACCEPT, {'A'}, "A", "accept passes", "free the newest run's unexpected passes"},
    {ACTION_CONFIRM, {'y'}, "y", "write it", "write the patch that is shown"},
    {ACTION_UNDO, {'u'}, "u", "undo", "undo the last edit"},
    {ACTION_CANCEL, {'x'}, "x", "stop", "stop the tests; verifying keeps those that finished"},
    {ACTION_FILTER,
     {'/'},
     "/",
     "filter",
     "filter by text, test or facet: cast dtype=float16 !verdict=needed"},
    {ACTION_MARK, {' '}, "Space", "mark", "mark the row or group"},
    {ACTION_RELOAD, {'R', CONTROL('L')}, "R Ctrl-L", NULL, "reload and redraw"},
    {ACTION_HELP, {'?'}, "?", "help", "these keys"},
    {ACTION_QUIT, {'Q'}, "Q", "quit", "quit"},
    {ACTION_DOWN, {'j', INPUT_DOWN}, "j ↓", NULL, "down", "Moving"},
    {ACTION_UP, {'k', INPUT_UP}, "k ↑", NULL, "up"},
    {ACTION_PAGE_DOWN, {INPUT_PAGE_DOWN, CONTROL('F')}, "PgDn", "more", "a page down"},
    {ACTION_PAGE_UP, {INPUT_PAGE_UP, CONTROL('B')}, "PgUp", NULL, "a page up"},
    {ACTION_HALF_DOWN, {CONTROL('D')}, "Ctrl-D", NULL, "half a page down"},
    {ACTION_HALF_UP, {CONTROL('U')}, "Ctrl-U", NULL, "half a page up"},
    {ACTION_FIRST, {'g', INPUT_HOME}, "g", NULL, "to the top"},
    {ACTION_LAST, {'G', INPUT_END}, "G", NULL, "to the end"},
    {ACTION_OPEN, {'\n'}, "Enter", "open", "open the row, or fold a group"},
    {ACTION_PANE, {'\t'}, "Tab", "details", "between the list and its details"},
    {ACTION_BACK, {INPUT_ESCAPE}, "Esc", "back", "drop the filter or the marks, or go back"},
    {ACTION_CLOSE, {'q'}, "q", "back", "go back, or quit"},
    {ACTION_LEFT, {'h', INPUT_LEFT}, "h ←", NULL, "left", "In the matrix"},
    {ACTION_RIGHT, {'l', INPUT_RIGHT}, "l →", NULL, "right"},
    {ACTION_ROWS, {'r'}, "r", "rows", "the next facet for the rows"},
    {ACTION_COLUMNS, {'c'}, "c", "columns", "the next facet for the columns"},
    {ACTION_CONFIG, {'C'}, "C", "config", "the next config"},
};

Action keymap_find(gunichar key)
{
    for (const KeyBinding *binding = bindings; key && binding < bindings + G_N_ELEMENTS(bindings); binding++)
        if (binding->keys[0] == key || binding->keys[1] == key)
            return binding->action;
    return ACTION_NONE;
}

void keymap_put_hints(Pen *pen, const Action *actions)
{
    for (; *actions; actions++) {
        const KeyBinding *binding = bindings;
        while (binding->action != *actions)
            binding++;
        if (pen->x + screen_text_width(binding->label) + screen_text_width(binding->hint) + 2 > pen->end)
            return;
        pen_format(pen, STYLE_COMMAND, " %s", binding->label);
        pen_format(pen, STYLE_DIM, " %s", binding->hint);
        pen->x++;
    }
}

Page *keymap_help(void)
{
    const int label_width = 12;
    Page *page = page_new();
    for (const KeyBinding *binding = bindings; binding < bindings + G_N_ELEMENTS(bindings); binding++) {
        if (binding->heading)
            page_say(page, STYLE_BOLD, binding->heading);
        page_line(page, label_width);
        page_put(page, STYLE_COMMAND, "  %s%*s", binding->label,
                 label_width - 2 - screen_text_width(binding->label), "");
        page_put(page, STYLE_PLAIN, "%s", binding->help);
    }
    return page;
}
