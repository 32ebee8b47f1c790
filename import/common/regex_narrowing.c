#include "import/common/regex_narrowing.h"

#include "model/match/pattern.h"

static bool finds(const Pattern *regex, const char *name)
{
    return pattern_matches(regex, "name", name) == TRUTH_TRUE;
}

/* The length of the whole words that all names start with. */
static size_t shared_head_length(const GPtrArray *names)
{
    const char *first = names->pdata[0];
    size_t head = strlen(first);
    for (guint i = 1; i < names->len; i++)
        while (strncmp(first, names->pdata[i], head) != 0)
            head--;
    while (head > 0 && first[head - 1] != '_')
        head--;
    return head;
}

/* The length of the whole words that all names end with, after their first `head` bytes. */
static size_t shared_tail_length(const GPtrArray *names, size_t head)
{
    const char *tail = (const char *)names->pdata[0] + head;
    for (guint i = 1; i < names->len; i++)
        while (!g_str_has_suffix((const char *)names->pdata[i] + head, tail))
            tail++;
    tail += strcspn(tail, "_");
    return strlen(tail);
}

static void append_literal(GString *regex, const char *text, size_t length)
{
    g_autofree char *literal = g_regex_escape_string(text, (gint)length);
    g_string_append(regex, literal);
}

char *regex_of_names(const GPtrArray *names)
{
    const char *first = names->pdata[0];
    GString *regex = g_string_new(NULL);
    if (names->len == 1) {
        append_literal(regex, first, strlen(first));
    } else {
        size_t head = shared_head_length(names);
        size_t tail = shared_tail_length(names, head);
        append_literal(regex, first, head);
        for (guint i = 0; i < names->len; i++) {
            const char *name = names->pdata[i];
            g_string_append(regex, i == 0 ? "(?:" : "|");
            append_literal(regex, name + head, strlen(name) - head - tail);
        }
        g_string_append_c(regex, ')');
        append_literal(regex, first + strlen(first) - tail, tail);
    }
    g_string_append_c(regex, '$');
    return g_string_free(regex, FALSE);
}

/* `regex`, and by name the kept tests that it misses. */
static char *with_missed_names(const char *regex, const GPtrArray *kept)
{
    g_autoptr(Pattern) pattern = pattern_new(PATTERN_REGEX, regex, NULL);
    g_autoptr(GPtrArray) missed = g_ptr_array_new();
    for (guint i = 0; pattern && i < kept->len; i++)
        if (!finds(pattern, kept->pdata[i]))
            g_ptr_array_add(missed, kept->pdata[i]);
    g_autofree char *names = missed->len ? regex_of_names(missed) : NULL;
    return names ? g_strconcat(regex, "|^", names, NULL) : g_strdup(regex);
}

static void add_device_variants(GPtrArray *candidates, const char *regex, const GPtrArray *kept)
{
    static const char *const devices[] = {"_cuda", "_cpu"};
    g_autofree char *whole = g_strdup_printf(strchr(regex, '|') ? "(?:%s)" : "%s", regex);
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        g_autofree char *limited =
            g_strconcat(whole, g_str_has_suffix(whole, ".*") ? "" : ".*", devices[i], "$", NULL);
        g_ptr_array_add(candidates, with_missed_names(limited, kept));
    }
}

/* It is the only form that keeps the tests which no run has had. */
static char *without_names(const char *regex, const GPtrArray *freed)
{
    g_autofree char *whole = g_strdup_printf(strchr(regex, '|') ? "(?:%s)" : "%s", regex);
    g_autofree char *names = regex_of_names(freed);
    if (*whole == '^')
        return g_strdup_printf("^(?!%s)%s", names, whole + 1);
    return g_strdup_printf("^(?!%s).*%s", names, whole);
}

static bool is_exact(const char *regex, const GPtrArray *kept, const GPtrArray *freed)
{
    g_autoptr(Pattern) pattern = pattern_new(PATTERN_REGEX, regex, NULL);
    bool exact = pattern;
    for (guint i = 0; exact && i < kept->len; i++)
        exact = finds(pattern, kept->pdata[i]);
    for (guint i = 0; exact && i < freed->len; i++)
        exact = pattern_matches(pattern, "name", freed->pdata[i]) == TRUTH_FALSE;
    return exact;
}

bool regex_can_be_wrapped(const char *regex)
{
    return !g_regex_match_simple("\\(\\?[a-zA-Z]+\\)", regex, 0, 0);
}

char *regex_narrow(const char *regex, const GPtrArray *kept, const GPtrArray *freed, Unseen unseen)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    bool may_restrict = kept->len && unseen == UNSEEN_MAY_GO;
    bool can_be_wrapped = regex_can_be_wrapped(regex);
    if (can_be_wrapped && may_restrict)
        add_device_variants(candidates, regex, kept);
    if (can_be_wrapped)
        g_ptr_array_add(candidates, without_names(regex, freed));
    if (may_restrict) {
        g_autofree char *names = regex_of_names(kept);
        g_ptr_array_add(candidates, g_strconcat("^", names, NULL));
    }
    const char *best = NULL;
    for (guint i = 0; i < candidates->len; i++)
        if ((!best || strlen(candidates->pdata[i]) < strlen(best)) &&
            is_exact(candidates->pdata[i], kept, freed))
            best = candidates->pdata[i];
    return g_strdup(best);
}
