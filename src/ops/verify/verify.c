#include "ops/verify/verify.h"

#include "base/file.h"
#include "base/text.h"
#include "ops/ingest/ingest.h"
#include "ops/query/used_tags.h"
#include "ops/verify/round.h"
#include "ops/verify/targets.h"
#include "rerun/machine_tags.h"
#include "rerun/sharded_program.h"

typedef struct {
    Project *project;
    const VerifyOptions *options;
    Verified *verified;
    RunnerSetup setup;
    Selection selection;
    Survey *survey;
    bool has_surveyed;
    Baseline baseline;
} Verifier;

void verified_clear(Verified *verified)
{
    g_clear_pointer(&verified->judgement, judgement_free);
    g_clear_pointer(&verified->chosen, g_ptr_array_unref);
    g_clear_pointer(&verified->entries, g_ptr_array_unref);
    g_clear_pointer(&verified->tests, g_ptr_array_unref);
    g_clear_pointer(&verified->tags, facets_free);
}

static bool choose_config(const Verifier *verifier, Run *header, GError **error)
{
    const GPtrArray *known = verifier->verified->judgement->configs,
                    *listed = verifier->project->registry->configs;
    g_autoptr(GPtrArray) names = g_ptr_array_copy((GPtrArray *)known, NULL, NULL);
    g_ptr_array_add(names, NULL);
    if (run_options_has_tag(verifier->options->run, "config"))
        return !listed->len ||
               choose_word("config", header->config, (const char *const *)names->pdata, error) >= 0;
    header->config = known->pdata[0];
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
    return known->len == 1 ||
           fail(error, "say which config this machine tests, with --tag config=NAME: %s", all);
}

static void fill_machine_tags(Project *project, Run *header)
{
    if (machine_tags_name_other_system(header->tags))
        project_note(
            project,
            "this machine does not run %s; its runs are true proof for that tag only if the registry's "
            "command runs the tests there",
            facets_get(header->tags, "os"));
    g_autoptr(Facets) used = used_tags_of_history(project);
    g_autoptr(GHashTable) named = used_tags_of_registry(project->registry);
    machine_tags_fill(header->tags, used, named);
}

static char **tag_words(const Run *header)
{
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words, g_strconcat("config=", header->config, NULL));
    FACETS_EACH (tag, header->tags)
        g_ptr_array_add(words, g_strconcat(tag.key, "=", tag.value, NULL));
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

/* Until the tests are known, --where and paths may choose too few entries, or none. */
static bool choose_entries(Verifier *verifier, bool are_tests_known, GError **error)
{
    Project *project = verifier->project;
    Verified *verified = verifier->verified;
    const EntryChoice *choice = &verifier->options->choice;
    g_clear_pointer(&verified->chosen, g_ptr_array_unref);
    g_clear_pointer(&verified->entries, g_ptr_array_unref);
    if (are_tests_known)
        verified->chosen = choice_find_entries(project, verified->judgement, choice, error);
    else
        verified->chosen = choice_find_entries_so_far(project, verified->judgement, choice, error);
    if (!verified->chosen)
        return false;
    verified->entries =
        targets_worth_running(verified->judgement, verified->chosen, verifier->selection.named);
    verifier->selection.entries = verified->entries;
    return project_end_reading(project, error);
}

static Run *start_run(const Verifier *verifier, RunKind kind, GError **error)
{
    const Run *header = verifier->selection.header;
    g_autoptr(Run) run = run_new();
    run->kind = kind;
    run->lifted = true;
    run->config = header->config;
    run->times.stored = g_get_real_time();
    run_set_times(run, run->times.stored, run->times.stored);
    facets_fill(run->tags, header->tags);
    /* `merge` knows a run by its files, and no two rounds are the same. */
    g_autofree char *unique = g_uuid_string_random();
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, unique);
    run_add_file(run, &(RunFile){.fingerprint = hasher_digest(hasher), .name = "verify"});
    return run_options_apply_checkout(verifier->options->run, verifier->project, run, error)
               ? g_steal_pointer(&run)
               : NULL;
}

/* Gives the judgement from before. */
static Judgement *store_and_judge(Verifier *verifier, Run *run, GError **error)
{
    Project *project = verifier->project;
    if (!ingest_run(project, run, error) || !project_load_history(project, error))
        return NULL;
    g_autoptr(Judgement) before = verifier->verified->judgement;
    verifier->verified->judgement = judgement_new(project->registry, project->history);
    facets_fill(verifier->verified->tags, run->tags);
    return project_end_reading(project, error) ? g_steal_pointer(&before) : NULL;
}

typedef struct {
    History *history;
    Run *run;
    bool has_news;
} ListedRun;

static void add_listed(void *data, const Test *test)
{
    ListedRun *listing = data;
    listing->has_news |= !history_find_test(listing->history, test->id);
    Row row = {history_intern_test(listing->history, test), .duration = -1};
    g_array_append_val(listing->run->rows, row);
}

/* An entry whose tests are not known may turn out to fit --where or a path, so those are left out here. */
static bool lacks_tests(const Verifier *verifier)
{
    const Judgement *judgement = verifier->verified->judgement;
    EntryChoice by_ids = {.ids = verifier->options->choice.ids};
    g_autoptr(GPtrArray) possible = choice_find_entries_so_far(verifier->project, judgement, &by_ids, NULL);
    g_autoptr(GPtrArray) entries = targets_worth_running(judgement, possible, verifier->selection.named);
    for (guint i = 0; i < entries->len; i++) {
        const Assessment *assessment = judgement_at(judgement, ((Entry *)entries->pdata[i])->index);
        if (!assessment->cells->len && assessment->verdict == VERDICT_UNTESTED)
            return true;
    }
    return !history_run_count(verifier->project->history) && entries->len;
}

static bool survey_once(Verifier *verifier, GError **error)
{
    const Runner *runner = runner_of(verifier->setup.settings);
    if (verifier->has_surveyed || !runner->prepare_survey)
        return true;
    verifier->has_surveyed = true;
    g_autoptr(Job) job = job_await(job_start_survey(&verifier->setup, error));
    if (!job)
        return false;
    g_autofree char *text = NULL;
    g_file_get_contents(job->launch->report, &text, NULL, NULL);
    if (job->state == JOB_STOPPED || runner->read_survey(text_or(text, ""), verifier->survey))
        return true;
    return round_fail_to_start(verifier->project, job, "it listed none either", error);
}

static void list_programs(const Verifier *verifier, ListedRun *listing)
{
    const GPtrArray *programs = verifier->survey->programs;
    for (guint i = 0; i < programs->len && !children_stop_signal(); i++) {
        g_autoptr(GError) fault = NULL;
        if (!sharded_program_list(programs->pdata[i], &verifier->setup, add_listed, listing, &fault))
            project_note(verifier->project, "%s; store a run of lit first, with `unskip ingest FILE`",
                         fault->message);
    }
}

/* The list is not complete: the command may cover only a part of the suite. */
static bool discover_tests(Verifier *verifier, GError **error)
{
    if (!survey_once(verifier, error))
        return false;
    g_autoptr(Run) run = start_run(verifier, RUN_LIST, error);
    g_autoptr(Job) job = run ? job_await(job_start(&verifier->setup, NULL, error)) : NULL;
    if (!job || job->state == JOB_STOPPED)
        return job;
    g_autofree char *text = job->state == JOB_EXITED ? file_read_text(job->launch->report, NULL) : NULL;
    ListedRun listing = {verifier->project->history, run};
    runner_of(verifier->setup.settings)->parse_list(text_or(text, ""), add_listed, &listing);
    list_programs(verifier, &listing);
    if (!run->rows->len)
        return round_fail_to_start(verifier->project, job, "it listed none either", error);
    rows_fold(run->rows);
    g_autoptr(Judgement) before = listing.has_news ? store_and_judge(verifier, run, error) : NULL;
    return before || !listing.has_news;
}

static void on_progress(void *data, guint done, guint total)
{
    const Verifier *verifier = data;
    if (verifier->options->progress)
        verifier->options->progress(verifier->options->data, verifier->verified->rounds + 1, done, total);
}

static bool run_rounds(Verifier *verifier, GPtrArray *targets, GError **error)
{
    const VerifyOptions *options = verifier->options;
    if (!targets->len)
        return true;
    if (!survey_once(verifier, error))
        return false;
    g_autoptr(GPtrArray) unmasked = targets_find_unmasked(verifier->project, verifier->verified->judgement);
    RoundPlan plan = {
        .setup = &verifier->setup,
        .jobs = options->jobs,
        .unmasked = unmasked,
        .baseline = &verifier->baseline,
        .progress = on_progress,
        .data = verifier,
    };
    while (targets->len && !children_stop_signal()) {
        g_autoptr(Run) run = start_run(verifier, RUN_VERIFY, error);
        if (!run || !round_run(verifier->project, &plan, targets, run, error))
            return false;
        if (!run->rows->len)
            break;
        g_autoptr(Judgement) before = store_and_judge(verifier, run, error);
        if (!before)
            return false;
        verifier->verified->rounds++;
        if (options->stored)
            options->stored(options->data, verifier->verified->rounds, run);
        targets_keep_promising(targets, verifier->project->history, before, verifier->verified->judgement,
                               &verifier->selection);
    }
    return true;
}

/* A new run can make the proof of other entries old, which one more pass mends. */
static bool renew_old_proof(Verifier *verifier, GError **error)
{
    if (choice_is_by_name(verifier->project, &verifier->options->choice) || !verifier->verified->rounds)
        return true;
    const Judgement *judgement = verifier->verified->judgement;
    g_autoptr(GPtrArray) entries = targets_worth_running(judgement, verifier->verified->chosen, NULL);
    Selection outdated = verifier->selection;
    outdated.entries = entries;
    outdated.named = NULL;
    outdated.only_outdated = true;
    g_autoptr(GPtrArray) targets = targets_find(verifier->project, judgement, &outdated);
    return run_rounds(verifier, targets, error);
}

static bool find_and_run(Verifier *verifier, GError **error)
{
    Project *project = verifier->project;
    bool can_list = runner_of(verifier->setup.settings)->parse_list;
    if (lacks_tests(verifier) && can_list && !verifier->options->dry_run) {
        if (!discover_tests(verifier, error))
            return false;
    } else if (lacks_tests(verifier)) {
        project_note(project, "some entries match no known test; %s",
                     can_list ? "without --dry-run the runner is asked for its tests first"
                              : "store a run or a list of tests first, with `unskip ingest [--list] FILE`");
    }
    if (!choose_entries(verifier, !children_stop_signal(), error))
        return false;
    g_autoptr(GPtrArray) targets = targets_find(project, verifier->verified->judgement, &verifier->selection);
    for (guint i = 0; i < targets->len; i++)
        g_ptr_array_add(verifier->verified->tests, g_strdup(((Target *)targets->pdata[i])->test.id));
    if (verifier->options->dry_run)
        return true;
    return run_rounds(verifier, targets, error) && renew_old_proof(verifier, error);
}

bool verify_entries(Project *project, const VerifyOptions *options, Verified *verified, GError **error)
{
    const VerifySettings *settings = &project->registry->verify;
    if (!settings->runner)
        return fail_at(error, project->paths.registry, 0,
                       "it does not say how to run tests; add, for example, "
                       "`verify: {runner: pytest, command: [python3, -m, pytest]}`");
    g_autoptr(Survey) survey = survey_new();
    Verifier verifier = {.project = project, .options = options, .verified = verified, .survey = survey};
    g_autoptr(Run) header = run_options_header(options->run, &verifier.selection.shard, error);
    g_autofree char *program = header ? g_file_read_link("/proc/self/exe", error) : NULL;
    if (!program || !project_load_history(project, error))
        return false;
    verified->judgement = judgement_new(project->registry, project->history);
    verified->tests = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) named = choice_find_named(project, &options->choice);
    verifier.selection.named = named;
    const bool are_tests_known = false;
    if (!choose_entries(&verifier, are_tests_known, error) || !choose_config(&verifier, header, error))
        return false;
    fill_machine_tags(project, header);
    g_autofree char *db =
        project->paths.db_is_default ? NULL : g_canonicalize_filename(project->paths.db, NULL);
    g_autofree char *registry = g_canonicalize_filename(project->paths.registry, NULL);
    g_auto(GStrv) tags = tag_words(header);
    verified->config = header->config;
    verified->tags = facets_copy(header->tags);
    verifier.selection.header = header;
    verifier.selection.shard_count = header->extent.shard_count;
    verifier.setup = (RunnerSetup){
        .settings = settings,
        .folder = project->paths.folder,
        .registry = registry,
        .program = program,
        .tags = tags,
        .lift_skipif = options->lift_skipif,
        .timeout = options->timeout > 0 ? options->timeout : settings->timeout,
        .db = db,
        .survey = survey,
    };
    children_supervise();
    if (!find_and_run(&verifier, error))
        return false;
    judgement_free(verified->judgement);
    verified->judgement = status_judge(project);
    return project_end_reading(project, error);
}
