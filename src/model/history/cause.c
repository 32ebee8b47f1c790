#include "model/history/cause.h"

#include "base/text.h"

enum { MOST_CHARACTERS = 600, MOST_QUOTED = 100 };

static const struct {
    const char *regex, *mask;
} masks[] = {
    {"\\b0x[0-9a-fA-F]+\\b|\\b[0-9a-f]{8}(?:-?[0-9a-f]{4,})+\\b", "<address>"},
    {"(?<![\\w>)])(?:[A-Za-z]:|\\.{1,2}|~)?(?:[/\\\\][\\w.+@-]+){2,}|[\\w.+@/"
     "\\\\-]+\\.[a-z]{1,3}(?=:\\d)|[\\w.+@-]+(?:/[\\w.+@-]+)+\\.[a-z]{1,5}\\b",
     "<path>"},
    {"(?<![A-Za-z\\d])[-+]?\\d+(?:\\.\\d+)*(?:[eE][-+]?\\d+)?", "<n>"},
    {"<n>(?:,? +<n>)+,?", "<n>"},
    /* ONNX Runtime follows a place in its source with the whole C++ signature. */
    {"(?<=<path>:<n> )(?:[\\w:<>&*]+ ){0,3}[\\w:<>~]*::[\\w~]+\\([^()]*\\)(?:::<lambda\\([^()]*\\)>| const| "
     "\\[with [^]]*\\])* ",
     ""},
    {"^(?:[a-z_]\\w*\\.)+(?=[A-Z]\\w*:)", ""},
    /* An operator with its version, and the node that it is in a graph. */
    {"(?<![\\w.:])[\\w.:]*[A-Z]\\w*\\(<n>\\)|(?<=while running )\\w+(?= node)", "<op>"},
    {"(?<=node with name '|node\\. Name:')[^']*", "<node>"},
};

/* Lines such as "AssertionError:" or "t.cc:12" say nothing until the next one is joined to them. */
static bool needs_next_line(const char *line)
{
    return g_str_has_suffix(line, ":") || !strchr(line, ' ') || g_str_equal(line, "unknown file");
}

char *failure_headline(const Failure *failure)
{
    g_auto(GStrv) lines = text_lines(text_or(failure->message, failure->text));
    g_autoptr(GString) joined = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (!*g_strstrip(*line))
            continue;
        bool is_second = joined->len > 0;
        g_string_append_printf(joined, "%s%s", is_second ? " " : "", *line);
        if (is_second || !needs_next_line(*line))
            break;
    }
    return text_summary(text_or(joined->str, "(no message)"), MOST_CHARACTERS);
}

char *cause_of(const Failure *failure)
{
    static GRegex *compiled[G_N_ELEMENTS(masks)];
    g_autofree char *text = failure_headline(failure);
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        if (!compiled[i])
            compiled[i] = g_regex_new(masks[i].regex, G_REGEX_OPTIMIZE, 0, NULL);
        char *masked = g_regex_replace_literal(compiled[i], text, -1, 0, masks[i].mask, 0, NULL);
        if (masked) {
            g_free(text);
            text = masked;
        }
    }
    return g_steal_pointer(&text);
}

static int compare_lengths(const void *a, const void *b)
{
    return (int)strlen(*(char *const *)b) - (int)strlen(*(char *const *)a);
}

static void add_literal(GPtrArray *parts, const char *text)
{
    const char *start = text + strspn(text, " :,.;)]'\"");
    g_autofree char *part = g_utf8_substring(start, 0, MIN(g_utf8_strlen(start, -1), MOST_QUOTED));
    char *end = strlen(part) < strlen(start) && strrchr(part, ' ') ? strrchr(part, ' ') : part + strlen(part);
    while (end > part && strchr(" :,;([='\"", end[-1]))
        end--;
    if (end > part + 1)
        g_ptr_array_add(parts, g_strndup(part, (size_t)(end - part)));
}

GPtrArray *cause_literal_parts(const char *cause)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) stretches = g_regex_split_simple("<(?:address|path|n|op|node)>|…", cause, 0, 0);
    for (char **stretch = stretches; *stretch; stretch++) {
        g_auto(GStrv) phrases = g_strsplit(*stretch, ": ", -1);
        add_literal(parts, *stretch);
        for (char **phrase = phrases; *phrase; phrase++)
            add_literal(parts, *phrase);
    }
    g_ptr_array_sort(parts, compare_lengths);
    return parts;
}

static void cause_free(void *data)
{
    Cause *cause = data;
    g_free(cause->text);
    g_free(cause->example);
    g_ptr_array_unref(cause->members);
    g_free(cause);
}

Causes *causes_new(void)
{
    Causes *causes = g_new(Causes, 1);
    *causes = (Causes){g_ptr_array_new_with_free_func(cause_free), g_hash_table_new(g_str_hash, g_str_equal),
                       g_hash_table_new(NULL, NULL)};
    return causes;
}

void causes_free(Causes *causes)
{
    if (!causes)
        return;
    g_hash_table_unref(causes->by_text);
    g_hash_table_unref(causes->by_failure);
    g_ptr_array_unref(causes->groups);
    g_free(causes);
}

bool causes_add(Causes *causes, const FailureSource *failures, guint32 number, const void *member,
                GError **error)
{
    Cause *cause = g_hash_table_lookup(causes->by_failure, GUINT_TO_POINTER(number));
    if (!cause) {
        g_auto(Failure) failure = {0};
        if (!failure_load(failures, number, &failure, error))
            return false;
        g_autofree char *text = cause_of(&failure);
        if (!(cause = g_hash_table_lookup(causes->by_text, text))) {
            cause = g_new(Cause, 1);
            *cause = (Cause){g_steal_pointer(&text), failure_headline(&failure), g_ptr_array_new()};
            g_ptr_array_add(causes->groups, cause);
            g_hash_table_insert(causes->by_text, cause->text, cause);
        }
        g_hash_table_insert(causes->by_failure, GUINT_TO_POINTER(number), cause);
    }
    g_ptr_array_add(cause->members, (void *)member);
    return true;
}

static int compare_sizes(const void *a, const void *b)
{
    const Cause *x = *(Cause *const *)a, *y = *(Cause *const *)b;
    return x->members->len != y->members->len ? (x->members->len > y->members->len ? -1 : 1)
                                              : strcmp(x->text, y->text);
}

void causes_sort(Causes *causes)
{
    g_ptr_array_sort(causes->groups, compare_sizes);
}
