#include "import/common/remarks.h"

#include "base/text.h"

/* "Disabled buttons ignore clicks" and "Fails if the file is missing" are about the test. */
#define ABOUT_MASK                                                                                           \
    "^(temporarily |currently )?(disabled|skipped|xfail(ed)?|unsupported|flaky|broken)"                      \
    "( ?([:,.(-]|$)| (because|due|until|for|on|in|as|since|pending|temporarily)\\b)"                         \
    "|^(temporarily )?(disabl(e|ing)|skip(ping)?) (this test|the test|for now|until|because|due)\\b"         \
    "|\\b(this|the) (test|suite) (is|was|has been) (\\w+ )?(disabled|skipped|flaky|broken|failing)\\b"       \
    "|^re-?enable (this|it|the test|when|once|after)\\b"                                                     \
    "|^(todo|fixme)\\b.*\\b((re-?)?enable|disabled|(un)?skip|flak|fail(s|ing)|crash|hangs|broken|xfail)"
#define ABOUT_TEST "^(tests?|this tests?|verif(y|ies)|checks?|ensures?|makes? sure|regression test)\\b"

Remarks remarks_new(void)
{
    return (Remarks){.above = g_array_new(FALSE, FALSE, sizeof(Span))};
}

void remarks_clear(Remarks *remarks)
{
    g_clear_pointer(&remarks->above, g_array_unref);
}

static char *words_of(const char *text, Span comment)
{
    g_autofree char *written = span_text(text, comment);
    if (g_str_has_suffix(written, "*/"))
        written[strlen(written) - strlen("*/")] = '\0';
    return g_strstrip(text_on_one_line(written + strspn(written, "/*;#!%@- \t")));
}

static GPtrArray *lines_above(const Remarks *remarks, const char *text)
{
    GPtrArray *lines = g_ptr_array_new_null_terminated(remarks->above->len + 1, g_free, TRUE);
    for (guint i = 0; i < remarks->above->len; i++)
        g_ptr_array_add(lines, words_of(text, g_array_index(remarks->above, Span, i)));
    return lines;
}

static bool says(const char *words, const char *regex)
{
    return g_regex_match_simple(regex, words, G_REGEX_CASELESS, 0);
}

void remarks_describe(const Remarks *remarks, const char *text, Entry *entry)
{
    g_autoptr(GPtrArray) lines = lines_above(remarks, text);
    g_autofree char *above = g_strjoinv(" ", (char **)lines->pdata);
    char *beside = words_of(text, remarks->beside);
    g_ptr_array_add(lines, beside);
    if (!entry->notes.reason)
        entry->notes.reason = g_strstrip(g_strdup(text_or(beside, above)));
    g_autofree char *all = g_strstrip(g_strjoinv("\n", (char **)lines->pdata));
    if (*all)
        entry->notes.comments = g_steal_pointer(&all);
}

static bool starts_sentence(const GPtrArray *lines, guint index)
{
    return index == 0 || says(lines->pdata[index - 1], "(^|[.!?])$") ||
           says(lines->pdata[index], "^(todo|fixme)\\b");
}

static bool goes_on(const GPtrArray *lines, guint index)
{
    const char *line = lines->pdata[index];
    return *line && !(starts_sentence(lines, index) && says(line, ABOUT_TEST));
}

/* A line that also has a sentence before the one about the mask stays whole. */
static bool starts_remark(const GPtrArray *lines, guint index)
{
    g_autofree char *sentence = g_strdup(lines->pdata[index]);
    char *stop = strstr(sentence, ". ");
    if (stop && !says(sentence, "^(todo|fixme)\\b"))
        *stop = '\0';
    return starts_sentence(lines, index) && says(sentence, ABOUT_MASK);
}

static void delete_lines(Splices *splices, Span comment)
{
    splices_delete(splices, (Span){span_line(splices->text, comment.start).start,
                                   span_whole_line(splices->text, comment.end).end});
}

void remarks_delete_orphans(const Remarks *remarks, Splices *splices)
{
    const char *text = splices->text;
    g_autoptr(GPtrArray) lines = lines_above(remarks, text);
    bool is_orphan = false;
    for (guint i = 0; i < lines->len; i++) {
        bool starts = starts_remark(lines, i);
        is_orphan = starts || (is_orphan && goes_on(lines, i));
        if (starts && i > 0 && !*(char *)lines->pdata[i - 1])
            delete_lines(splices, g_array_index(remarks->above, Span, i - 1));
        if (is_orphan)
            delete_lines(splices, g_array_index(remarks->above, Span, i));
    }
    g_autofree char *words = words_of(text, remarks->beside);
    if (!says(words, ABOUT_MASK))
        return;
    Span beside = remarks->beside;
    while (beside.start > 0 && strchr(" \t", text[beside.start - 1]))
        beside.start--;
    splices_delete(splices, beside);
}
