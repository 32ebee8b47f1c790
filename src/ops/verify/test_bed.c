#include "ops/verify/test_bed.h"

#include "base/platform.h"
#include "base/size.h"
#include "base/text.h"
#include "import/import.h"
#include "ops/ingest/ingest.h"
#include "ops/query/used_tags.h"
#include "ops/verify/round.h"
#include "rerun/lit_features.h"
#include "rerun/machine_tags.h"

enum { UNMASKED_WANTED = 3 };

static bool choose_config(const TestBed *bed, GError **error)
{
    const GPtrArray *known = bed->judgement->configs;
    g_autoptr(GPtrArray) names = g_ptr_array_copy((GPtrArray *)known, NULL, NULL);
    g_ptr_array_add(names, NULL);
    if (run_options_has_tag(bed->options.run, "config"))
        return !bed->project->registry->configs->len ||
               choose_word("config", bed->header->config, (const char *const *)names->pdata, error) >= 0;
    bed->header->config = known->pdata[0];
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

static bool has_pytest_marks(const Registry *registry)
{
    for (guint i = 0; i < registry->entries->len; i++)
        if (((Entry *)registry->entries->pdata[i])->mark)
            return true;
    return false;
}

/* By default the jobs share three quarters of the memory. As they seldom peak together, each gets at least
 * what a common test needs. */
static guint64 choose_memory_cap(const TestBedOptions *options, const VerifySettings *settings)
{
    if (options->memory)
        return options->memory;
    if (settings->memory)
        return settings->memory;
    guint64 shared = platform_memory() / 4 * 3;
    guint64 least = MIN(shared, 2 * GIBIBYTE);
    return MAX(shared / MAX(options->jobs, 1), least);
}

static bool fill_setup(TestBed *bed, GError **error)
{
    const ProjectPaths *paths = &bed->project->paths;
    const VerifySettings *settings = &bed->project->registry->verify;
    const TestBedOptions *options = &bed->options;
    bed->setup = (RunnerSetup){
        .settings = settings,
        .folder = text_or(options->folder, paths->folder),
        .build_folder = paths->folder,
        .registry = g_canonicalize_filename(paths->registry, NULL),
        .program = realpath(platform_program_file(), NULL),
        .tags = tag_words(bed->header),
        .lift_skipif = options->lift_skipif,
        .lifts_marks_by_patch = has_pytest_marks(bed->project->registry),
        .timeout = options->timeout > 0 ? options->timeout : settings->timeout,
        .memory = choose_memory_cap(options, settings),
        .db = paths->db_is_default ? NULL : g_canonicalize_filename(paths->db, NULL),
        .survey = bed->survey,
        .show_progress = options->show_progress,
    };
    if (!bed->setup.program)
        return fail(error, "cannot find the file of this program, which the tests must run");
    if (bed->setup.memory && !platform_memory())
        g_ptr_array_add(bed->project->notes,
                        g_strdup("the memory cap is off: this system cannot measure memory"));
    return true;
}

TestBed *test_bed_open(Project *project, const TestBedOptions *options, GError **error)
{
    if (!project->registry->verify.runner) {
        error_set(error, "it does not say how to run tests; add, for example, "
                         "`verify: {runner: pytest, command: [python3, -m, pytest]}`");
        error_locate(error, project->paths.registry, 0);
        return NULL;
    }
    g_autoptr(TestBed) bed = g_new0(TestBed, 1);
    bed->project = project;
    bed->options = *options;
    bed->survey = survey_new();
    bed->header = run_options_header(options->run, &bed->shard, error);
    if (!bed->header || !project_load_history(project, error))
        return NULL;
    bed->judgement = judgement_new(project->registry, project->history);
    if (!project_end_reading(project, error) || !choose_config(bed, error))
        return NULL;
    fill_machine_tags(project, bed->header);
    bed->tags = facets_copy(bed->header->tags);
    children_supervise();
    return fill_setup(bed, error) ? g_steal_pointer(&bed) : NULL;
}

void test_bed_free(TestBed *bed)
{
    g_clear_pointer(&bed->waiting_job, job_free);
    if (bed->patcher)
        patcher_finish(bed->patcher);
    g_clear_pointer(&bed->patcher, patcher_free);
    g_clear_pointer(&bed->judgement, judgement_free);
    g_clear_pointer(&bed->header, run_free);
    g_clear_pointer(&bed->tags, facets_free);
    survey_free(bed->survey);
    g_free(bed->setup.registry);
    g_free(bed->setup.program);
    g_free(bed->setup.db);
    g_strfreev(bed->setup.tags);
    g_free(bed);
}

bool test_bed_claim(TestBed *bed, GError **error)
{
    if (!bed->patcher)
        bed->patcher = patcher_new(&bed->setup, bed->options.access, bed->project->notes, error);
    return bed->patcher != NULL;
}

static const Entry *first_entry_in(const Registry *registry, const char *path)
{
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        if (g_str_equal(entry_list_path(entry), path))
            return entry;
    }
    return NULL;
}

RunPatch *test_bed_make_patch(const TestBed *bed, const GArray *rewrites, MaskMode mode)
{
    Project *project = bed->project;
    RunPatch *patch = run_patch_new(mode);
    for (guint i = 0; rewrites && i < rewrites->len; i++) {
        const Rewrite *rewrite = &g_array_index(rewrites, Rewrite, i);
        PatchedFile *file = run_patch_add(patch, rewrite->path, rewrite->before, rewrite->after);
        const Entry *entry = first_entry_in(project->registry, rewrite->path);
        file->is_folder = rewrite->is_folder;
        file->is_registry = entry && !entry->source.format;
        file->is_plain_list = entry && import_is_plain_line(entry);
        file->defines_tests = entry && entry->is_beside_tests;
    }
    /* The registry may exist only in this process. */
    const char *text = sources_read(project->sources, project->paths.registry, NULL);
    if (!run_patch_find(patch, project->paths.registry))
        run_patch_add(patch, project->paths.registry, text, text)->is_registry = true;
    return patch;
}

static bool survey_once(TestBed *bed, GError **error)
{
    const Runner *runner = test_bed_runner(bed);
    if (bed->has_surveyed || !runner->prepare_survey || test_bed_must_stop(bed))
        return true;
    bed->has_surveyed = true;
    g_autoptr(Job) job = job_await(job_start_survey(&bed->setup, error));
    if (!job)
        return false;
    g_autofree char *text = NULL;
    g_file_get_contents(job->launch->report, &text, NULL, NULL);
    if (job->state != JOB_STOPPED && !runner->read_survey(text_or(text, ""), bed->survey))
        return round_fail_to_start(bed->project, job, "it listed none either", error);
    lit_features_fill(bed->survey, bed->project->registry, bed->header->tags);
    facets_fill(bed->tags, bed->header->tags);
    return true;
}

bool test_bed_apply(TestBed *bed, RunPatch *patch, GError **error)
{
    if (bed->waiting_patch != patch)
        g_clear_pointer(&bed->waiting_job, job_free);
    return test_bed_claim(bed, error) && patcher_apply(bed->patcher, patch, error) && survey_once(bed, error);
}

bool test_bed_restore(TestBed *bed, bool ok, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (!bed->patcher || patcher_restore(bed->patcher, &fault))
        return ok;
    if (ok)
        g_propagate_error(error, g_steal_pointer(&fault));
    else
        project_note(bed->project, "%s", fault->message);
    return false;
}

Run *test_bed_start_run(const TestBed *bed, RunKind kind, GError **error)
{
    g_autoptr(Run) run = run_new();
    run->kind = kind;
    run->lifted = true;
    run->config = bed->header->config;
    run->times.stored = g_get_real_time();
    run_set_times(run, run->times.stored, run->times.stored);
    facets_fill(run->tags, bed->header->tags);
    /* `merge` knows a run by its files, and no two rounds are the same. */
    g_autofree char *unique = g_uuid_string_random();
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, unique);
    run_add_file(run, &(RunFile){.fingerprint = hasher_digest(hasher), .name = "verify"});
    return run_options_apply_checkout(bed->options.run, bed->project, run, error) ? g_steal_pointer(&run)
                                                                                  : NULL;
}

/* A few Targets that are under no entry, from all over the history. */
static GPtrArray *find_unmasked(const TestBed *bed)
{
    const History *history = bed->project->history;
    g_autofree bool *is_masked = g_new0(bool, history_test_end(history));
    for (guint e = 0; e < bed->judgement->assessments->len; e++) {
        const Assessment *assessment = judgement_at(bed->judgement, e);
        for (guint i = 0; i < assessment->cells->len; i++)
            is_masked[assessment_cell(assessment, i)->test] = true;
    }
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 number = 1; number < history_test_end(history); number++) {
        const Test *test = history_test(history, number);
        if (test->id && !is_masked[number] && !runner_refusal(bed->setup.settings, test))
            g_array_append_val(numbers, number);
    }
    GPtrArray *targets = targets_new();
    guint count = MIN(numbers->len, UNMASKED_WANTED);
    for (guint i = 0; i < count; i++) {
        guint32 number = g_array_index(numbers, guint32, i * (numbers->len / count));
        g_ptr_array_add(targets, target_new(history_test(history, number)));
    }
    return targets;
}

static bool run_patched(TestBed *bed, RunPatch *patch, const RoundPlan *plan, const GPtrArray *targets,
                        Run *run, GError **error)
{
    bool ok = test_bed_apply(bed, patch, error) && round_run(bed->project, plan, targets, run, error);
    /* The survey may have found more. */
    facets_fill(run->tags, bed->header->tags);
    g_clear_pointer(&bed->waiting_job, job_free);
    return test_bed_restore(bed, ok, error);
}

bool test_bed_run(TestBed *bed, RunPatch *patch, TestStage stage, const GPtrArray *targets, Run *run,
                  GError **error)
{
    g_autoptr(GPtrArray) unmasked = find_unmasked(bed);
    RoundPlan plan = {
        .setup = &bed->setup,
        .jobs = bed->options.jobs,
        .unmasked = unmasked,
        .baseline = &bed->baseline,
        .waiting_job = &bed->waiting_job,
        .stage = stage,
        .number = bed->rounds + 1,
    };
    guint note_count = bed->project->notes->len;
    if (!run_patched(bed, patch, &plan, targets, run, error))
        return false;
    if (!patcher_stop_serving_unread(bed->patcher, patch))
        return true;
    /* The tests may have read the file without importing it, and then they had it as it really is. */
    g_array_set_size(run->rows, 0);
    g_clear_pointer(&run->extent.broken, g_free);
    g_ptr_array_set_size(bed->project->notes, (int)note_count);
    return test_bed_must_stop(bed) || run_patched(bed, patch, &plan, targets, run, error);
}

Judgement *test_bed_store(TestBed *bed, Run *run, GError **error)
{
    Project *project = bed->project;
    if (!ingest_run(project, run, error) || !project_load_history(project, error))
        return NULL;
    g_autoptr(Judgement) before = bed->judgement;
    bed->judgement = judgement_new(project->registry, project->history);
    facets_fill(bed->tags, run->tags);
    return project_end_reading(project, error) ? g_steal_pointer(&before) : NULL;
}

bool test_bed_may_be(const TestBed *bed, const Environment *environment)
{
    return environment->config == bed->header->config && !facets_clash(bed->header->tags, environment->tags);
}

bool test_bed_is(const TestBed *bed, const Environment *environment)
{
    return environment->config == bed->header->config && !facets_clash(bed->tags, environment->tags);
}
