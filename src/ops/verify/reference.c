#include "ops/verify/reference.h"

#include "base/child.h"
#include "base/file.h"
#include "base/text.h"
#include "model/match/matcher.h"
#include "ops/query/used_tags.h"
#include "rerun/machine_tags.h"
#include "rerun/onnx_case_run.h"
#include "tensor/onnx_cases.h"
#include "tensor/onnx_tolerances.h"

#define DEFAULT_DEVICE "cpu"

typedef struct {
    const Project *project;
    const ReferenceOptions *options;
    const Run *header;
    GTree *cases;
    Matcher *matcher;
    Deriver *deriver;
    CaseSetup setup;
} Harness;

typedef struct {
    const Entry *skip;
    bool is_relaxed;
    Relaxation relax; /* the most that any entry allows */
} Masks;

/* Maps each case's name to its folder, or to NULL if several have that name. */
static GTree *find_cases(const Project *project, GError **error)
{
    const VerifySettings *settings = &project->registry->verify;
    if (settings->runner != RUNNER_REFERENCE) {
        error_set(error, "its 'verify' does not have `runner: reference`");
        error_locate(error, project->paths.registry, 0);
        return NULL;
    }
    g_autoptr(GPtrArray) folders = onnx_cases_find(settings->cases, error);
    if (!folders)
        return NULL;
    GTree *cases = text_tree_new(g_free);
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *folder = g_canonicalize_filename(folders->pdata[i], NULL);
        char *name = g_path_get_basename(folder);
        if (g_tree_lookup_node(cases, name))
            g_tree_insert(cases, name, NULL);
        else
            g_tree_insert(cases, name, g_steal_pointer(&folder));
    }
    return cases;
}

/* As onnx.backend.test names them, so that one registry serves both. */
static GPtrArray *name_tests(const VerifySettings *settings, GTree *cases)
{
    GPtrArray *tests = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(cases); node; node = g_tree_node_next(node))
        g_ptr_array_add(tests, g_strjoin("_", g_tree_node_key(node), settings->device, NULL));
    return tests;
}

GPtrArray *reference_list(const Project *project, GError **error)
{
    g_autoptr(GTree) cases = find_cases(project, error);
    return cases ? name_tests(&project->registry->verify, cases) : NULL;
}

static GPtrArray *read_tests(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = text_lines(text);
    GPtrArray *tests = g_ptr_array_new_with_free_func(g_free);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            g_ptr_array_add(tests, g_strdup(*line));
    return tests;
}

static bool load_tolerance(Tolerances *tolerances, const DtypeTolerance *given, GError **error)
{
    if (given->rtol >= 0 && !tolerances_set(tolerances, TOLERANCE_RELATIVE, given->dtype, given->rtol, error))
        return false;
    return given->atol < 0 ||
           tolerances_set(tolerances, TOLERANCE_ABSOLUTE, given->dtype, given->atol, error);
}

static bool load_tolerances(const Project *project, Tolerances *tolerances, GError **error)
{
    const GArray *given = project->registry->verify.tolerances;
    for (guint i = 0; i < given->len; i++) {
        const DtypeTolerance *one = &g_array_index(given, DtypeTolerance, i);
        if (!load_tolerance(tolerances, one, error))
            return fail_in(error, project->paths.registry, one->line);
    }
    return true;
}

static void merge_relaxation(Relaxation *all, const Relaxation *one)
{
    all->ignore_dtype |= one->ignore_dtype;
    all->ignore_shape |= one->ignore_shape;
    all->mismatch_fraction = MAX(all->mismatch_fraction, one->mismatch_fraction);
    all->rtol = MAX(all->rtol, one->rtol);
    all->atol = MAX(all->atol, one->atol);
}

static Tolerances loosen(const Tolerances *strict, const Relaxation *relax)
{
    Tolerances tolerances = *strict;
    tolerances.ignore_dtype = relax->ignore_dtype;
    tolerances.ignore_shape = relax->ignore_shape;
    tolerances.mismatch_fraction = relax->mismatch_fraction;
    for (ElementType type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        /* Room for rounding in a case's floats must not excuse a wrong index beside them. */
        if (!element_is_inexact(type))
            continue;
        tolerances.rtol[type] = MAX(tolerances.rtol[type], relax->rtol);
        tolerances.atol[type] = MAX(tolerances.atol[type], relax->atol);
    }
    return tolerances;
}

static Masks find_masks(const Harness *harness, const Subject *subject)
{
    Masks masks = {0};
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    matcher_find(harness->matcher, subject, candidates);
    for (guint i = 0; i < candidates->len; i++) {
        const Entry *entry = candidates->pdata[i];
        if (entry_applies(entry, subject) != TRUTH_TRUE)
            continue;
        if (entry->expect == EXPECT_SKIP && !harness->header->lifted)
            masks.skip = entry;
        masks.is_relaxed |= entry->expect == EXPECT_RELAX;
        merge_relaxation(&masks.relax, &entry->relax);
    }
    return masks;
}

/* NULL if nothing tells. */
static const char *find_device(const Subject *subject)
{
    const char *device = subject_get(subject, "device");
    const char *case_name = subject_get(subject, "case");
    const char *name = subject->test->name;
    if (device || !case_name || !g_str_has_prefix(name, case_name))
        return device;
    /* The two devices of onnx.backend.test. */
    const char *suffix = name + strlen(case_name);
    if (g_str_equal(suffix, "_cpu") || g_str_equal(suffix, "_cuda"))
        return suffix + 1;
    return NULL;
}

/* Gives the case's folder, or else says why there is none. */
static const char *find_folder(const Harness *harness, const Subject *subject, char **why_not)
{
    const char *own_device = text_or(harness->project->registry->verify.device, DEFAULT_DEVICE);
    const char *device = find_device(subject);
    const char *name = subject->test->name;
    g_autofree char *suffix = g_strconcat("_", own_device, NULL);
    g_autofree char *stem = g_strdup(name);
    if (g_str_has_suffix(stem, suffix))
        stem[strlen(stem) - strlen(suffix)] = '\0';
    const char *const choices[] = {name, stem, subject_get(subject, "case")};
    GTreeNode *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(choices) && choices[i]; i++)
        found = g_tree_lookup_node(harness->cases, choices[i]);
    if (device && !g_str_equal(device, own_device))
        *why_not = g_strdup_printf("the test is for %s, and the subject runs on %s", device, own_device);
    else if (!found)
        *why_not = g_strdup("no case has this name");
    else if (!g_tree_node_value(found))
        *why_not = g_strdup("several cases have this name");
    return *why_not ? NULL : g_tree_node_value(found);
}

typedef enum { JUDGED_STRICTLY, JUDGED_AS_LISTED } Strictness;

static void emit(const Harness *harness, const Test *test, const CaseResult *found, Strictness strictness,
                 double seconds)
{
    g_autoptr(Facets) facets = facets_new();
    if (strictness == JUDGED_STRICTLY)
        facets_add(facets, "strict", "true");
    Result result = {
        .test = *test,
        .outcome = found->outcome,
        .marks = found->crashed ? MARK_CRASH : 0,
        .duration = seconds,
        .message = found->message,
        .text = found->text,
        .facets = facets,
    };
    harness->options->result(&result);
}

static void emit_skip(const Harness *harness, const Test *test, const char *why)
{
    CaseResult skipped = {.outcome = OUTCOME_SKIP, .message = (char *)why};
    emit(harness, test, &skipped, JUDGED_AS_LISTED, -1);
}

static bool run_case(const Harness *harness, const Test *test, const char *folder, const Masks *masks,
                     GError **error)
{
    Tolerances tolerances;
    g_autoptr(GError) unreadable = NULL;
    if (!onnx_tolerances_load(folder, &tolerances, &unreadable)) {
        g_autofree char *why = g_strconcat("no evidence: ", unreadable->message, NULL);
        emit_skip(harness, test, why);
        return true;
    }
    if (!load_tolerances(harness->project, &tolerances, error))
        return false;
    Tolerances loosened = loosen(&tolerances, &masks->relax);
    g_auto(CaseResult) strict = {0};
    g_auto(CaseResult) relaxed = {0};
    gint64 started = g_get_monotonic_time();
    CaseSetup setup = harness->setup;
    setup.strict = &tolerances;
    setup.relaxed = &loosened;
    if (!onnx_case_run(&setup, folder, &strict, &relaxed, error))
        return false;
    double seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    /* A strict failure counts only against `relax` entries, so the others need a result of their own. */
    bool tries_relax_entry = masks->is_relaxed && harness->header->lifted;
    if (strict.outcome == OUTCOME_PASS || (tries_relax_entry && outcome_is_failing(strict.outcome)))
        emit(harness, test, &strict, JUDGED_STRICTLY, seconds);
    if (strict.outcome != OUTCOME_PASS)
        emit(harness, test, &relaxed, JUDGED_AS_LISTED, seconds);
    return true;
}

static bool run_test(Harness *harness, const char *written, GError **error)
{
    g_auto(TestName) name = test_name_parse(written);
    g_autofree char *id = test_id_parse(written);
    Test test = {.id = id, .suite = name.suite, .name = name.name};
    Subject subject = {
        .test = &test, .config = harness->header->config, .layers = {[LAYER_TAGS] = harness->header->tags}};
    deriver_fill(harness->deriver, &subject);
    Masks masks = find_masks(harness, &subject);
    g_autofree char *why_not = NULL;
    const char *folder = find_folder(harness, &subject, &why_not);
    harness->options->start(&test);
    if (folder && !masks.skip)
        return run_case(harness, &test, folder, &masks, error);
    emit_skip(harness, &test, folder ? masks.skip->notes.reason : why_not);
    return true;
}

/* The tags that were given stay. */
static void add_detected_tags(const Project *project, const Driver *subject, Facets *tags)
{
    g_autoptr(Facets) history_tags = used_tags_of_history(project);
    g_autoptr(GHashTable) named_keys = used_tags_of_registry(project->registry);
    /* The versions of what is being tested are wanted. But where the history has only some of them, one more
     * would make this a new leg, and not an upgrade of the old one. */
    bool history_has_a_version = false;
    FACETS_EACH (version, driver_versions(subject))
        history_has_a_version |= facets_get(history_tags, version.key) != NULL;
    FACETS_EACH (version, driver_versions(subject)) {
        if (history_has_a_version && !machine_tag_is_used(version.key, history_tags, named_keys))
            continue;
        g_hash_table_add(named_keys, (char *)version.key);
        machine_tags_add(tags, history_tags, named_keys, version.key, version.value);
    }
    const char *python = driver_python_version(subject);
    if (python && machine_tag_is_used("python", history_tags, named_keys))
        machine_tags_add(tags, history_tags, named_keys, "python", python);
    machine_tags_fill(tags, history_tags, named_keys);
}

static bool run_tests(Harness *harness, Run *header, const GPtrArray *tests, GError **error)
{
    const Registry *registry = harness->project->registry;
    const VerifySettings *settings = &registry->verify;
    double timeout = harness->options->timeout > 0 ? harness->options->timeout : settings->timeout;
    DriverSetup setup = {.settings = settings, .folder = harness->project->paths.folder, .timeout = timeout};
    children_supervise();
    g_autoptr(Driver) subject = driver_open(&settings->subject, &setup, error);
    if (!subject)
        return false;
    const char *packages = driver_packages(subject);
    g_autoptr(Driver) reference = NULL;
    if (driver_is_set(&settings->reference)) {
        reference = driver_open(&settings->reference, &setup, error);
        if (!reference)
            return false;
        packages = text_or(packages, driver_packages(reference));
    }
    g_autoptr(Matcher) matcher = matcher_new(registry->entries, NULL);
    g_autoptr(Deriver) deriver = deriver_new(registry->rules);
    harness->matcher = matcher;
    harness->deriver = deriver;
    harness->setup.subject = subject;
    harness->setup.reference = reference;
    add_detected_tags(harness->project, subject, header->tags);
    harness->options->begin(header, packages);
    for (guint i = 0; i < tests->len && !children_stop_signal(); i++)
        if (!run_test(harness, tests->pdata[i], error))
            return false;
    return children_stop_signal() || driver_finish(subject, error);
}

static bool check_settings(const Project *project, GError **error)
{
    const VerifySettings *settings = &project->registry->verify;
    const char *device = text_or(settings->device, DEFAULT_DEVICE);
    if (settings->subject.shipped && g_ascii_strcasecmp(device, DEFAULT_DEVICE) != 0)
        return fail_at(error, project->paths.registry, 0,
                       "the driver for %s runs on the CPU, not on '%s': give a command as the 'subject'",
                       settings->subject.shipped, device);
    Tolerances tolerances = tolerances_onnx();
    return load_tolerances(project, &tolerances, error);
}

bool reference_run(Project *project, const ReferenceOptions *options, GError **error)
{
    g_autoptr(GTree) cases = find_cases(project, error);
    if (!cases)
        return false;
    guint shard;
    g_autoptr(Run) header = run_options_header(options->run, &shard, error);
    if (!header || !check_settings(project, error))
        return false;
    g_autoptr(GPtrArray) tests =
        options->tests ? read_tests(options->tests, error) : name_tests(&project->registry->verify, cases);
    if (!tests)
        return false;
    Harness harness = {.project = project, .options = options, .header = header, .cases = cases};
    bool ok = run_tests(&harness, header, tests, error);
    children_sweep();
    return ok;
}
