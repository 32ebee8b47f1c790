#include "report/text/confirm_report.h"

#include "base/text.h"

char *confirmation_describe(const Confirmation *confirmation)
{
    GString *text = g_string_new(NULL);
    if (!confirmation->freed_tests)
        g_string_append(text, "it frees no whole test, and nothing broke");
    else if (confirmation->freed_tests == 1)
        g_string_append(text, "the freed test ran and passed");
    else
        g_string_printf(text, "the %u freed tests ran and passed", confirmation->freed_tests);
    if (confirmation->freed_tests && confirmation->neighbours)
        g_string_append_printf(text, ", among %u %s", confirmation->neighbours,
                               text_plural(confirmation->neighbours, "neighbour", "neighbours"));
    if (confirmation->failing_before)
        g_string_append_printf(text, "; %u of those %s without it too", confirmation->failing_before,
                               text_plural(confirmation->failing_before, "fails", "fail"));
    return g_string_free(text, FALSE);
}

void confirmation_add_json(const Confirmation *confirmation, Json *root)
{
    Json *tried = json_add_object(root, "tried");
    json_set_int(tried, "freed", confirmation->freed_tests);
    json_set_int(tried, "neighbours", confirmation->neighbours);
    json_set_int(tried, "failing_before", confirmation->failing_before);
}

Confirmation confirmation_from_json(Json *root)
{
    Json *tried = json_member(root, "tried");
    return (Confirmation){
        .freed_tests = (guint)json_member_number(tried, "freed", 0),
        .neighbours = (guint)json_member_number(tried, "neighbours", 0),
        .failing_before = (guint)json_member_number(tried, "failing_before", 0),
    };
}
