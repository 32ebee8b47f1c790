#include "ops/hook/hook.h"

#include "base/clock.h"
#include "base/text.h"
#include "import/import.h"
#include "ops/hook/lifted_lists.h"
#include "registry/load.h"

/* Past these the change is a sweep, and says nothing of one op. */
enum { MOST_SCANNED_FILES = 200, MOST_TOUCHED_OPS = 8 };

/* Loads the registry as HEAD has it. */
static Registry *load_committed(Vcs *vcs, const char *path, ScanCache *scans, GError **error)
{
    g_autoptr(Snapshot) head = snapshot_of_head(vcs, error);
    if (!head)
        return NULL;
    g_autoptr(Sources) sources = sources_new_from(snapshot_origin(head));
    sources_use_cache(sources, scans);
    return registry_load(path, sources, importer_get(), error);
}

static bool open_staged(Review *review, const char *path, const char *db_path, GError **error)
{
    Origin origin = snapshot_origin(review->staged);
    bool is_staged = origin.has(origin.data, path);
    if (!is_staged && origin.governs(origin.data, path))
        return fail_at(error, path, 0, "it is not in the commit");
    g_autoptr(GError) fault = NULL;
    ProjectOptions options = {.registry_path = path, .db_path = db_path, .origin = origin};
    review->project = project_open(&options, &fault);
    if (review->project) {
        /* Opening the repository again can cost three calls of git. */
        if (is_staged && !review->project->looked_for_vcs) {
            review->project->vcs = vcs_share(review->vcs);
            review->project->looked_for_vcs = true;
        }
        if (is_staged)
            review->project->staged = review->staged;
        return true;
    }
    /* What a partial clone lacks is no fault of the commit. */
    if (snapshot_met_a_gap(review->staged))
        return fail(error, "%s", fault->message);
    g_autoptr(GError) old_fault = NULL;
    g_autoptr(Registry) old = load_committed(review->vcs, path, NULL, &old_fault);
    if (!old_fault || !g_str_equal(old_fault->message, fault->message))
        review->invalid = g_strdup(fault->message);
    return fail(error, "the registry was invalid before this commit: %s", fault->message);
}

typedef struct {
    Review *review;
    GHashTable *registry_files; /* from the top of the checkout */
    bool changes_registry;
    guint files;
} ChangeScan;

/* It may lie in a folder that is a list. */
static bool is_registry_file(const ChangeScan *scan, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_hash_table_contains(scan->registry_files, path) ||
           g_hash_table_contains(scan->registry_files, folder);
}

static bool note_file(void *data, const char *path)
{
    ChangeScan *scan = data;
    scan->changes_registry |= is_registry_file(scan, path);
    scan->files++;
    return false;
}

static bool scan_file(void *data, const char *path)
{
    ChangeScan *scan = data;
    bool is_code = !is_registry_file(scan, path) &&
                   !g_regex_match_simple("(?i)\\.(?:md|rst|txt|adoc|lock|csv|tsv|xml|jsonl|svg)$|^docs?/",
                                         path, G_REGEX_RAW, 0);
    if (is_code)
        mentions_scan_path(scan->review->mentions, path);
    return is_code;
}

static void scan_line(void *data, const char *text, size_t length)
{
    mentions_scan_line(((ChangeScan *)data)->review->mentions, text, length);
}

/* What each of HEAD's entries does. */
static GHashTable *committed_effects(Review *review)
{
    GHashTable *effects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Registry) old =
        load_committed(review->vcs, review->project->paths.registry, review->project->scans, NULL);
    for (guint i = 0; old && i < old->entries->len; i++)
        g_hash_table_add(effects, entry_effect_key(old->entries->pdata[i]));
    return effects;
}

/* Gives the entries that a fix might retire. `committed` is NULL if the commit adds no entry. */
static GPtrArray *sort_entries(Review *review, GHashTable *committed)
{
    g_autofree char *today = clock_format_day(g_get_real_time());
    GPtrArray *masking = g_ptr_array_new();
    for (guint i = 0; i < review->judgement->assessments->len; i++) {
        Assessment *assessment = judgement_at(review->judgement, i);
        g_autofree char *effect = committed ? entry_effect_key(assessment->entry) : NULL;
        /* Every stored run is older than an entry that this commit adds. */
        bool is_judged = !committed || g_hash_table_contains(committed, effect);
        if (is_judged && verdict_is_stale(assessment->verdict))
            g_ptr_array_add(review->stale, assessment);
        else if (entry_has_expired(assessment->entry, today))
            g_ptr_array_add(review->expired, assessment);
        else if (is_judged && assessment->verdict == VERDICT_PASSING)
            g_ptr_array_add(assessment_is_held_by_doubt(assessment) ? review->doubted : review->passing,
                            assessment);
        if (is_judged && !verdict_is_stale(assessment->verdict) && assessment->verdict < VERDICT_BY_DESIGN)
            g_ptr_array_add(masking, assessment);
    }
    return masking;
}

static GPtrArray *scan_change(ChangeScan *scan)
{
    ChangeVisitor visitor = {.file = scan_file, .line = scan_line, .data = scan};
    snapshot_visit_changes(scan->review->staged, &visitor);
    return mentions_found(scan->review->mentions);
}

/* Most changes name no masked op, and need no second, careful look. */
static void find_touched(ChangeScan *scan)
{
    Review *review = scan->review;
    g_autoptr(GPtrArray) suspected = scan_change(scan);
    if (suspected->len == 0)
        return;
    mentions_learn_other_ops(review->mentions, review->project->registry, review->project->history);
    g_autoptr(GPtrArray) touched = scan_change(scan);
    if (touched->len <= MOST_TOUCHED_OPS)
        g_ptr_array_extend(review->touched, touched, NULL, NULL);
}

static bool judge(Review *review, GError **error)
{
    Project *project = review->project;
    if (!project_load_history(project, error))
        return false;
    if (!history_run_count(project->history) && project->registry->remote)
        return fail(error, "there is no history yet (`unskip pull` fetches the team's)");
    if (!history_run_count(project->history))
        return fail(error, "there is no history yet (`unskip ingest FILE` starts one)");
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree const char **paths = sources_paths(project->sources);
    for (const char **path = paths; *path; path++) {
        char *inside = vcs_path_of(review->vcs, *path);
        if (inside)
            g_hash_table_add(files, inside);
    }
    ChangeScan scan = {.review = review, .registry_files = files};
    snapshot_visit_changes(review->staged, &(ChangeVisitor){.file = note_file, .data = &scan});
    review->judgement = judgement_new(project->registry, project->history);
    g_autoptr(GHashTable) committed = scan.changes_registry ? committed_effects(review) : NULL;
    g_autoptr(GPtrArray) masking = sort_entries(review, committed);
    review->mentions = mentions_new(project->registry, project->history, masking);
    if (scan.files <= MOST_SCANNED_FILES)
        find_touched(&scan);
    return project_end_reading(project, error);
}

/* The installed hook always names the registry, which a command needs to do only if it is elsewhere. */
static void name_program(Project *project)
{
    GString *program = g_string_new("unskip");
    if (!g_str_equal(project->paths.registry, REGISTRY_NAME))
        text_append_argument(program, "--registry", project->paths.registry);
    if (!project->paths.db_is_default)
        text_append_argument(program, "--db", project->paths.db);
    g_free(project->program);
    project->program = g_string_free(program, FALSE);
}

static bool make_review(Review *review, const char *registry_path, const char *db_path, GError **error)
{
    g_autofree char *path = project_find_registry(registry_path, error);
    if (!path)
        return false;
    review->vcs = vcs_open_for_hook(error);
    if (!review->vcs)
        return false;
    review->staged = snapshot_of_index(review->vcs, error);
    return review->staged && open_staged(review, path, db_path, error) && judge(review, error);
}

Review *hook_review(const char *registry_path, const char *db_path)
{
    Review *review = g_new(Review, 1);
    *review = (Review){
        .stale = g_ptr_array_new(),
        .expired = g_ptr_array_new(),
        .passing = g_ptr_array_new(),
        .doubted = g_ptr_array_new(),
        .touched = g_ptr_array_new(),
        .lifted = hook_find_lifted_list(),
    };
    if (review->lifted)
        return review;
    g_autoptr(GError) fault = NULL;
    if (make_review(review, registry_path, db_path, &fault))
        name_program(review->project);
    else if (!review->invalid)
        review->excuse = g_strdup(fault->message);
    return review;
}

void review_free(Review *review)
{
    GPtrArray *lists[] = {review->stale, review->expired, review->passing, review->doubted, review->touched};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_clear_pointer(&review->mentions, mentions_free);
    g_clear_pointer(&review->judgement, judgement_free);
    g_clear_pointer(&review->project, project_free);
    g_clear_pointer(&review->staged, snapshot_free);
    vcs_free(review->vcs);
    g_free(review->excuse);
    g_free(review->invalid);
    g_free(review->lifted);
    g_free(review);
}
