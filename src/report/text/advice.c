#include "report/text/advice.h"

#include "base/text.h"
#include "report/phrases.h"

bool advice_can_narrow(const Assessment *assessment)
{
    for (guint i = 0; assessment->verdict == VERDICT_PARTIAL && i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->state == CELL_PASSING && assessment_proves(assessment, cell))
            return true;
    }
    return false;
}

const char *advice_config_to_prove(const Judgement *judgement, const Assessment *assessment)
{
    Verdict verdict = assessment->verdict;
    if (verdict != VERDICT_PASSING && verdict != VERDICT_UNTESTED && verdict != VERDICT_PARTIAL)
        return NULL;
    const Cell *cell = phrase_obstacle(assessment);
    if (cell)
        return cell->config;
    for (guint i = 0; verdict == VERDICT_UNTESTED && i < judgement->configs->len; i++)
        if (entry_may_apply_in(assessment->entry, judgement->configs->pdata[i]))
            return judgement->configs->pdata[i];
    return NULL;
}

static void append_tag(GString *command, const char *key, const char *value)
{
    g_autofree char *tag = g_strconcat(key, "=", value, NULL);
    text_append_argument(command, "--tag", tag);
}

/* `missing_key` and `id` may be NULL. */
static char *proof_command(const Project *project, const Judgement *judgement, const Assessment *assessment,
                           const char *missing_key, const char *id, const char **purpose)
{
    const char *config = advice_config_to_prove(judgement, assessment);
    bool can_verify = project->registry->verify.runner;
    bool lifted = assessment->entry->expect == EXPECT_SKIP;
    if (!config)
        return NULL;
    GString *command = g_string_append(g_string_new(project->program), can_verify ? " verify" : " ingest");
    if (judgement->configs->len > 1 || !g_str_equal(config, DEFAULT_CONFIG))
        append_tag(command, "config", config);
    if (missing_key)
        append_tag(command, missing_key, "VALUE");
    if (can_verify) {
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
    if (advice_can_narrow(assessment)) {
        *purpose = "print the patch that frees the proven tests";
        return g_strconcat(project->program, " prune --narrow ", id, NULL);
    }
    const Cell *cell = phrase_obstacle(assessment);
    if (!cell)
        return NULL;
    bool lacks_tag = cell->state == CELL_UNTESTED && cell->gap == GAP_UNKNOWN && cell->missing_key &&
                     !facet_key_is_sample(cell->missing_key);
    return proof_command(project, judgement, assessment, lacks_tag ? cell->missing_key : NULL,
                         assessment->entry->id, purpose);
}
