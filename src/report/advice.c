#include "report/advice.h"

#include "base/text.h"
#include "model/judge/holdup.h"

bool advice_can_narrow(const Assessment *assessment)
{
    if (assessment_is_held_by_doubt(assessment) || assessment->pull_need || assessment->is_held_by_gap)
        return false;
    for (guint i = 0; assessment->verdict == VERDICT_PARTIAL && i < assessment->cells->len; i++)
        if (cell_is_proven(assessment_cell(assessment, i)))
            return true;
    return false;
}

const Environment *advice_place_to_prove(const Judgement *judgement, const Assessment *assessment)
{
    if (assessment->pull_need)
        return NULL;
    Verdict verdict = assessment->verdict;
    const Cell *cell = assessment_obstacle(assessment);
    if (verdict == VERDICT_NEEDED)
        return cell && cell->discount != DISCOUNT_NONE ? cell->environment : NULL;
    if (verdict != VERDICT_PASSING && verdict != VERDICT_UNTESTED && verdict != VERDICT_PARTIAL)
        return NULL;
    if (cell)
        return cell->environment;
    if (assessment->is_near_miss)
        return NULL;
    if (assessment->lacks_census)
        return assessment->lacks_census;
    for (guint i = 0; verdict == VERDICT_UNTESTED && i < judgement->configs->len; i++)
        if (entry_may_apply_in(assessment->entry, judgement->configs->pdata[i]))
            return environments_in(judgement->index->environments, judgement->configs->pdata[i])->pdata[0];
    return NULL;
}

static void append_tag(GString *command, const char *key, const char *value)
{
    g_autofree char *tag = g_strconcat(key, "=", value, NULL);
    text_append_argument(command, "--tag", tag);
}

static GString *start_command(const Project *project, const Judgement *judgement, const char *name,
                              const Environment *environment)
{
    GString *command = g_string_new(project->program);
    g_string_append_printf(command, " %s", name);
    if (judgement->configs->len > 1 || !g_str_equal(environment->config, DEFAULT_CONFIG))
        append_tag(command, "config", environment->config);
    FACETS_EACH (tag, environment->tags)
        append_tag(command, tag.key, tag.value);
    return command;
}

static char *census_command(const Project *project, const Judgement *judgement, const Assessment *assessment,
                            const char **purpose)
{
    GString *command = start_command(project, judgement, "ingest", assessment->lacks_census);
    bool is_skip = assessment->entry->expect == EXPECT_SKIP;
    *purpose = is_skip ? "store a list of every test" : "store a run of every test";
    g_string_append(command, is_skip ? " --list --complete FILE" : " --complete FILE");
    return g_string_free(command, FALSE);
}

/* `missing_key` and `id` may be NULL. */
static char *proof_command(const Project *project, const Judgement *judgement, const Assessment *assessment,
                           const char *missing_key, const char *id, const char **purpose)
{
    const Environment *environment = advice_place_to_prove(judgement, assessment);
    bool can_verify = project->registry->verify.runner;
    bool lifted = assessment->entry->expect == EXPECT_SKIP;
    if (!environment)
        return NULL;
    GString *command = start_command(project, judgement, can_verify ? "verify" : "ingest", environment);
    if (missing_key)
        append_tag(command, missing_key, "VALUE");
    if (can_verify && environments_in(judgement->index->environments, environment->config)->len > 1) {
        *purpose = "run this in that environment";
        text_append_argument(command, NULL, id);
    } else if (can_verify) {
        *purpose = id ? "re-run its tests" : "re-run the tests that lack proof";
        text_append_argument(command, NULL, id);
    } else {
        *purpose = lifted ? "store a run with the skips switched off" : "store another run";
        g_string_append(command, lifted ? " --lifted FILE" : " FILE");
    }
    return g_string_free(command, FALSE);
}

char *advice_proof_command(const Project *project, const Judgement *judgement, const Assessment *assessment,
                           const char **purpose)
{
    return proof_command(project, judgement, assessment, NULL, NULL, purpose);
}

char *advice_next_command(const Project *project, const Judgement *judgement, const Assessment *assessment,
                          const char **purpose)
{
    g_autofree char *id = text_shell_word(assessment->entry->id);
    if (verdict_is_stale(assessment->verdict)) {
        *purpose = "delete it";
        return g_strconcat(project->program, " prune --write ", id, NULL);
    }
    if (assessment->pull_need) {
        *purpose = "fetch the results that it lacks";
        return g_strconcat(project->program, assessment->pull_need == NEEDS_PULL ? " pull" : " pull --all",
                           NULL);
    }
    if (advice_can_narrow(assessment)) {
        *purpose = "print the patch that frees the proven tests";
        return g_strconcat(project->program, " prune --narrow ", id, NULL);
    }
    if (assessment->is_held_by_gap) {
        *purpose = "see which runs cannot be read, and what to do";
        return g_strconcat(project->program, " pull", NULL);
    }
    const Cell *cell = assessment_obstacle(assessment);
    if (assessment->nearest_test) {
        g_autofree char *test =
            text_shell_word(history_test(judgement->index->history, assessment->nearest_test)->id);
        *purpose = "see the test that it may mean";
        return g_strconcat(project->program, " explain ", test, NULL);
    }
    if (assessment->lacks_census)
        return census_command(project, judgement, assessment, purpose);
    if (!cell && assessment->verdict == VERDICT_PASSING && assessment_is_held_by_doubt(assessment)) {
        *purpose = "if its reason no longer holds, print the patch that deletes it";
        return g_strconcat(project->program, " prune --force ", id, NULL);
    }
    if (!cell)
        return NULL;
    bool lacks_tag = cell->state == CELL_UNTESTED && cell->gap == GAP_UNKNOWN && cell->missing_key &&
                     !facet_key_is_sample(cell->missing_key) &&
                     !facets_get(cell->environment->tags, cell->missing_key);
    return proof_command(project, judgement, assessment, lacks_tag ? cell->missing_key : NULL,
                         assessment->entry->id, purpose);
}
