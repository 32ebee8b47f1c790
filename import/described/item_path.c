#include "import/described/item_path.h"

#include "base/error.h"

/* Gives how many bytes the step takes, or 0 if none starts here. */
static size_t read_step(const char *at, PathStep *step)
{
    static const struct {
        const char *text;
        PathStepKind kind;
    } symbols[] = {
        {"[]", STEP_EACH_ITEM}, {"[*]", STEP_EACH_ITEM}, {"*", STEP_EACH_VALUE}, {"{}", STEP_EACH_KEY}};
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (g_str_has_prefix(at, symbols[i].text)) {
            step->kind = symbols[i].kind;
            return strlen(symbols[i].text);
        }
    }
    const char *close = *at == '"' ? strchr(at + 1, '"') : NULL;
    size_t length = close ? (size_t)(close - at - 1) : strcspn(at, ".[]{}*\"");
    g_autofree char *key = g_strndup(close ? at + 1 : at, length);
    *step = (PathStep){.kind = STEP_KEY, .key = g_intern_string(key)};
    return close ? length + strlen("\"\"") : length;
}

GArray *item_path_parse(const char *text, GError **error)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(PathStep));
    for (const char *at = text; *at;) {
        PathStep step = {0};
        at += *at == '.';
        size_t length = read_step(at, &step);
        if (!length || (step.kind == STEP_EACH_KEY && at[length])) {
            error_set(
                error,
                "bad 'items' at '%s': a path has keys with dots between them, [] for each item of a list, * "
                "for each value of a mapping, and at its end {} for each key",
                *at ? at : text);
            return NULL;
        }
        g_array_append_val(steps, step);
        at += length;
    }
    return g_steal_pointer(&steps);
}
