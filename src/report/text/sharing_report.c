#include "report/text/sharing_report.h"

#include "base/text.h"
#include "report/json_parts.h"
#include "report/phrases.h"

enum { MOST_UNREAD_NAMED = 10 };

char *push_describe(const Remote *remote, const Pushed *pushed)
{
    if (pushed->is_fork)
        return g_strdup("nothing is pushed: results from a fork's pull request are no proof");
    if (!pushed->sent && !pushed->known && !pushed->refused)
        return g_strdup("nothing is pushed: the history has no runs");
    g_autofree char *sent = phrase_count(pushed->sent, "run", "runs");
    return g_strdup_printf("pushed %s to %s; it had %u already", sent, remote->label, pushed->known);
}

void push_print_text(const Remote *remote, const Pushed *pushed)
{
    g_autofree char *text = push_describe(remote, pushed);
    term_line(STYLE_PLAIN, "%c%s.", g_ascii_toupper(*text), text + 1);
}

void push_print_json(const Remote *remote, const Pushed *pushed)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_text(root, "remote", remote->label);
    json_set_int(root, "pushed", pushed->sent);
    json_set_int(root, "known", pushed->known);
    json_set_int(root, "refused", pushed->refused);
    json_set_bool(root, "fork", pushed->is_fork);
    json_print(root);
}

void pull_note_unread(Project *project, const Remote *remote, const Pulled *pulled)
{
    const GArray *unread = pulled->unread;
    for (guint i = 0; i < MIN(unread->len, MOST_UNREAD_NAMED); i++) {
        const UnreadRun *run = &g_array_index(unread, UnreadRun, i);
        g_autofree char *removal = remote->operations->advise_removal(remote, run->name);
        project_note(project, "run %s on %s is left out: %s; `%s` deletes it", run->name, remote->label,
                     run->why, removal);
    }
    if (unread->len > MOST_UNREAD_NAMED)
        project_note(project, "so are %u more; `%s pull --format json` lists them",
                     unread->len - MOST_UNREAD_NAMED, project->program);
}

static void print_new_runs(const Remote *remote, const Pulled *pulled)
{
    const Merged *merged = &pulled->merged;
    if (!merged->added && !merged->extended) {
        term_line(STYLE_PLAIN, "No new runs on %s.", remote->label);
        return;
    }
    g_autofree char *added = phrase_count(merged->added, "run", "runs");
    term_put(STYLE_PLAIN, "Pulled %s", added);
    if (merged->extended)
        term_put(STYLE_PLAIN, " and %u further %s", merged->extended,
                 text_plural(merged->extended, "shard", "shards"));
    term_line(STYLE_PLAIN, " from %s.", remote->label);
}

void pull_print_text(const Project *project, const Remote *remote, const Pulled *pulled)
{
    print_new_runs(remote, pulled);
    g_autofree char *runs = phrase_count(g_hash_table_size(pulled->topped_up), "run", "runs");
    if (g_hash_table_size(pulled->topped_up))
        term_line(STYLE_PLAIN, "Fetched further results of %s.", runs);
    g_autofree char *tests = phrase_count(pulled->unpulled_tests, "test", "tests");
    if (pulled->unpulled_tests)
        term_line(STYLE_DIM, "The results of %s are left out; `%s pull --all` fetches them.", tests,
                  project->program);
}

void pull_print_json(const Remote *remote, const Pulled *pulled)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_text(root, "remote", remote->label);
    json_set_int(root, "added", pulled->merged.added);
    json_set_int(root, "extended", pulled->merged.extended);
    json_set_int(root, "known", pulled->merged.known);
    json_set_int(root, "results", (gint64)pulled->results);
    json_set_int(root, "topped_up", g_hash_table_size(pulled->topped_up));
    json_set_int(root, "unpulled_tests", pulled->unpulled_tests);
    Json *unread = json_add_array(root, "unread");
    for (guint i = 0; i < pulled->unread->len; i++) {
        const UnreadRun *run = &g_array_index(pulled->unread, UnreadRun, i);
        Json *item = json_append_object(unread);
        json_set_text(item, "name", run->name);
        json_set_text(item, "why", run->why);
    }
    json_print(root);
}

static char *describe_elapsed(gint64 elapsed)
{
    if (elapsed < G_TIME_SPAN_MINUTE)
        return g_strdup("less than a minute");
    if (elapsed < G_TIME_SPAN_HOUR)
        return phrase_count((size_t)(elapsed / G_TIME_SPAN_MINUTE), "minute", "minutes");
    if (elapsed < G_TIME_SPAN_DAY)
        return phrase_count((size_t)(elapsed / G_TIME_SPAN_HOUR), "hour", "hours");
    return phrase_count((size_t)(elapsed / G_TIME_SPAN_DAY), "day", "days");
}

char *last_pull_describe(const Project *project)
{
    const LastPull *pull = &project->last_pull;
    if (!pull->at)
        return project->registry->remote ? g_strdup("never pulled") : NULL;
    g_autofree char *elapsed = describe_elapsed(g_get_real_time() - pull->at);
    if (!pull->unread)
        return g_strdup_printf("pulled %s ago", elapsed);
    g_autofree char *unread = phrase_count(pull->unread, "run", "runs");
    return g_strdup_printf("pulled %s ago, with %s unreadable", elapsed, unread);
}

bool last_pull_is_due(const Project *project)
{
    const LastPull *pull = &project->last_pull;
    if (!pull->at)
        return project->registry->remote != NULL;
    return pull->unread || pull->met_newer || g_get_real_time() - pull->at >= G_TIME_SPAN_DAY;
}
