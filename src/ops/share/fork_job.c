#include "ops/share/fork_job.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

enum { MOST_EVENT_DEPTH = 64 };

static bool are_same_repository(Json *head, Json *base)
{
    const char *name = json_member_text(head, "full_name");
    return name && json_member_is(base, "full_name", name);
}

/* An event that cannot be read, or whose fork was deleted, counts as a fork's. */
static bool is_github_fork(void)
{
    const char *kind = text_or(g_getenv("GITHUB_EVENT_NAME"), "");
    bool is_pull_request = g_str_has_prefix(kind, "pull_request");
    if (!is_pull_request && !g_str_equal(kind, "workflow_run"))
        return false;
    g_autofree char *text = file_read_text(text_or(g_getenv("GITHUB_EVENT_PATH"), ""), NULL);
    g_autoptr(Json) event = text ? json_parse(text, MOST_EVENT_DEPTH) : NULL;
    Json *head = json_member(json_member(event, "workflow_run"), "head_repository");
    if (is_pull_request)
        head = json_member(json_member(json_member(event, "pull_request"), "head"), "repo");
    return !are_same_repository(head, json_member(event, "repository"));
}

static bool variables_differ(const char *source_name, const char *target_name)
{
    const char *source = g_getenv(source_name);
    return !text_is_empty(source) && g_strcmp0(source, g_getenv(target_name)) != 0;
}

bool is_job_of_fork(void)
{
    return is_github_fork() ||
           variables_differ("CI_MERGE_REQUEST_SOURCE_PROJECT_ID", "CI_MERGE_REQUEST_PROJECT_ID") ||
           variables_differ("CI_EXTERNAL_PULL_REQUEST_SOURCE_REPOSITORY",
                            "CI_EXTERNAL_PULL_REQUEST_TARGET_REPOSITORY");
}
