#include "remote/git/git_remote.h"

#include "base/text.h"
#include "remote/git/courier.h"
#include "remote/git/parcel_commit.h"

#define ALL_FORMATS "refs/unskip/"

enum { MOST_REFS_AT_ONCE = 500, MOST_PUSH_ATTEMPTS = 8, FIRST_PAUSE_MS = 50, MOST_UNFETCHABLE = 16 };

typedef struct {
    Remote remote;
    Courier *courier;
    char *runs_prefix;
    char *trimmed_ref;
    GHashTable *commits; /* by parcel name, as last listed */
    bool was_trimmed;
    guint unfetchable;
} GitRemote;

static bool is_newer_ref(const char *ref)
{
    return g_str_has_prefix(ref, ALL_FORMATS) &&
           g_ascii_strtoull(ref + strlen(ALL_FORMATS), NULL, 10) > PARCEL_FORMAT;
}

static bool list(Remote *remote, Holdings *holdings, GError **error)
{
    GitRemote *git = (GitRemote *)remote;
    g_autoptr(GString) refs = courier_list_refs(git->courier, error);
    if (!refs)
        return false;
    g_hash_table_remove_all(git->commits);
    char *rest = NULL;
    for (char *commit = strtok_r(refs->str, "\t", &rest); commit; commit = strtok_r(NULL, "\t", &rest)) {
        const char *ref = text_or(strtok_r(NULL, "\n", &rest), "");
        holdings->has_newer |= is_newer_ref(ref);
        holdings->was_trimmed |= g_str_equal(ref, git->trimmed_ref);
        if (!g_str_has_prefix(ref, git->runs_prefix))
            continue;
        const char *name = ref + strlen(git->runs_prefix);
        g_ptr_array_add(holdings->names, g_strdup(name));
        g_hash_table_insert(git->commits, g_strdup(name), g_strdup(commit));
    }
    git->was_trimmed = holdings->was_trimmed;
    return true;
}

static bool list_again(GitRemote *git, GError **error)
{
    g_auto(Holdings) holdings = {.names = g_ptr_array_new_with_free_func(g_free)};
    return list(&git->remote, &holdings, error);
}

/* Each gives the refspecs of what is still to do, by the last listing. */
typedef GPtrArray *(*RefspecPlanner)(const GitRemote *git, const GPtrArray *subjects);

static GPtrArray *plan_additions(const GitRemote *git, const GPtrArray *parcels)
{
    GPtrArray *refspecs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < parcels->len; i++) {
        const Parcel *parcel = parcels->pdata[i];
        if (!g_hash_table_contains(git->commits, parcel->name))
            g_ptr_array_add(refspecs, g_strconcat(git->runs_prefix, parcel->name, NULL));
    }
    return refspecs;
}

static GPtrArray *plan_marker(const GitRemote *git, const GPtrArray *subjects G_GNUC_UNUSED)
{
    GPtrArray *refspecs = g_ptr_array_new_with_free_func(g_free);
    if (!git->was_trimmed)
        g_ptr_array_add(refspecs, g_strdup(git->trimmed_ref));
    return refspecs;
}

static GPtrArray *plan_deletions(const GitRemote *git, const GPtrArray *names)
{
    GPtrArray *refspecs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        if (g_hash_table_contains(git->commits, names->pdata[i]))
            g_ptr_array_add(refspecs, g_strconcat(":", git->runs_prefix, names->pdata[i], NULL));
    return refspecs;
}

static bool push_refspecs(GitRemote *git, const GPtrArray *refspecs, GError **error)
{
    for (guint first = 0; first < refspecs->len; first += MOST_REFS_AT_ONCE) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "push", "--quiet", "--no-follow-tags", "--recurse-submodules=no",
                                COURIER_REMOTE, NULL);
        for (guint i = first; i < MIN(first + MOST_REFS_AT_ONCE, refspecs->len); i++)
            g_strv_builder_add(builder, refspecs->pdata[i]);
        g_auto(GStrv) arguments = g_strv_builder_end(builder);
        if (!courier_run(git->courier, (const char *const *)arguments, NULL, error))
            return false;
    }
    return true;
}

/* Servers lock more than the one ref, and two people can push the same run. */
static bool may_have_lost_race(const GError *fault)
{
    return g_regex_match_simple("(?i)\\block|failed to (update|delete|write)|unable to (migrate|update)|"
                                "already exists|fetch first|incorrect old value|commit_refs",
                                fault->message, G_REGEX_RAW, 0);
}

static bool push_until_done(GitRemote *git, RefspecPlanner plan, const GPtrArray *subjects, GError **error)
{
    gint32 longest_pause = FIRST_PAUSE_MS;
    for (int attempt = 1;; attempt++) {
        g_autoptr(GPtrArray) refspecs = plan(git, subjects);
        g_autoptr(GError) fault = NULL;
        if (push_refspecs(git, refspecs, &fault))
            return true;
        if (attempt == MOST_PUSH_ATTEMPTS || !may_have_lost_race(fault))
            return fail(error, "%s", fault->message);
        /* By chance, so that those who collided do not meet again. */
        g_usleep((gulong)g_random_int_range(longest_pause / 2, longest_pause) * G_TIME_SPAN_MILLISECOND);
        longest_pause *= 2;
        if (!list_again(git, error))
            return false;
    }
}

static bool send_parcels(Remote *remote, const GPtrArray *parcels, GError **error)
{
    GitRemote *git = (GitRemote *)remote;
    const GitCommand *command = courier_git(git->courier, error);
    return command && parcel_commits_write(command, parcels, git->runs_prefix, error) &&
           push_until_done(git, plan_additions, parcels, error);
}

static bool drop(Remote *remote, const GPtrArray *names, GError **error)
{
    GitRemote *git = (GitRemote *)remote;
    const GitCommand *command = courier_git(git->courier, error);
    return command && parcel_commits_write_marker(command, git->trimmed_ref, error) &&
           push_until_done(git, plan_marker, NULL, error) &&
           push_until_done(git, plan_deletions, names, error);
}

/* Some of the names that were asked for. */
typedef struct {
    char *const *names;
    guint count;
} NameSpan;

static bool download(GitRemote *git, NameSpan span, GError **error)
{
    g_autoptr(GString) commits = g_string_new(NULL);
    for (guint i = 0; i < span.count; i++) {
        const char *commit = g_hash_table_lookup(git->commits, span.names[i]);
        if (commit)
            g_string_append_printf(commits, "%s\n", commit);
    }
    const char *const *arguments = GIT_ARGUMENTS("fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
                                                 "--recurse-submodules=no", "--stdin", COURIER_REMOTE);
    return !commits->len || courier_run(git->courier, arguments, commits, error);
}

static bool hand_over(GitRemote *git, NameSpan span, const Receiver *receiver, GError **error)
{
    const GitCommand *command = courier_git(git->courier, error);
    if (!command)
        return false;
    g_autoptr(CatFile) objects = cat_file_new(command);
    for (guint i = 0; i < span.count; i++) {
        const char *name = span.names[i];
        const char *commit = g_hash_table_lookup(git->commits, name);
        g_autoptr(GError) fault = NULL;
        g_autoptr(Parcel) parcel = commit ? parcel_commit_read(objects, commit, name, &fault) : NULL;
        if (!parcel)
            receiver->refuse(receiver->data, name, fault ? fault->message : "it is gone");
        else if (!receiver_unpack(receiver, parcel, error))
            return false;
    }
    return true;
}

/* A full disk or a dropped connection fails a fetch too, and the user must not be told to delete a run then.
 */
static bool tells_of_bad_object(const GError *fault)
{
    return g_regex_match_simple(
        "(?i)corrupt|bad (tree )?object|(missing|invalid) \\w* ?object|unable to read [0-9a-f]{40}|"
        "inflate|fsck|necessary objects|not our ref|unadvertised object",
        fault->message, G_REGEX_RAW, 0);
}

/* One damaged object fails a whole fetch, so its run is found by halving. */
static bool fetch_span(GitRemote *git, NameSpan span, const Receiver *receiver, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (download(git, span, &fault))
        return hand_over(git, span, receiver, error);
    if (!tells_of_bad_object(fault) || git->unfetchable == MOST_UNFETCHABLE || !list_again(git, NULL))
        return fail(error, "%s", fault->message);
    if (span.count == 1) {
        git->unfetchable++;
        receiver->refuse(receiver->data, span.names[0], fault->message);
        return true;
    }
    guint half = span.count / 2;
    NameSpan older = {.names = span.names, .count = half};
    NameSpan newer = {.names = span.names + half, .count = span.count - half};
    return fetch_span(git, older, receiver, error) && fetch_span(git, newer, receiver, error);
}

static bool fetch(Remote *remote, const GPtrArray *names, const Receiver *receiver, GError **error)
{
    GitRemote *git = (GitRemote *)remote;
    if (!courier_git(git->courier, error))
        return false;
    for (guint first = 0; first < names->len; first += MOST_REFS_AT_ONCE) {
        NameSpan span = {
            .names = (char **)names->pdata + first,
            .count = MIN(MOST_REFS_AT_ONCE, names->len - first),
        };
        if (!fetch_span(git, span, receiver, error))
            return false;
    }
    return true;
}

static char *advise_removal(const Remote *remote, const char *name)
{
    const GitRemote *git = (const GitRemote *)remote;
    g_autofree char *refspec = g_strconcat(":", git->runs_prefix, name, NULL);
    GString *command = g_string_new("git push");
    text_append_argument(command, NULL, remote->label);
    text_append_argument(command, NULL, refspec);
    return g_string_free(command, FALSE);
}

static void free_remote(Remote *remote)
{
    GitRemote *git = (GitRemote *)remote;
    courier_free(git->courier);
    g_hash_table_unref(git->commits);
    g_free(git->runs_prefix);
    g_free(git->trimmed_ref);
    g_free(git);
}

Remote *git_remote_open(const char *folder, const char *place, const char *scope, GError **error)
{
    static const RemoteOperations operations = {
        .list = list,
        .send = send_parcels,
        .fetch = fetch,
        .drop = drop,
        .advise_removal = advise_removal,
        .free = free_remote,
    };
    Courier *courier = courier_new(folder, place, error);
    if (!courier)
        return NULL;
    GitRemote *git = g_new(GitRemote, 1);
    *git = (GitRemote){
        .remote.operations = &operations,
        .courier = courier,
        .runs_prefix = g_strdup_printf(ALL_FORMATS "%d/%s/runs/", PARCEL_FORMAT, scope),
        .trimmed_ref = g_strdup_printf(ALL_FORMATS "%d/%s/trimmed", PARCEL_FORMAT, scope),
        .commits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    remote_set_address(&git->remote, place, courier_url(courier), scope);
    return &git->remote;
}
