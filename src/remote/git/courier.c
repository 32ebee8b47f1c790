#include "remote/git/courier.h"

#include "base/remote_address.h"
#include "base/text.h"
#include "remote/git/settings.h"

enum { SHA256_DIGITS = 64, MOST_LINES_OF_CAUSE = 4, MOST_CHARACTERS_IN_LINE = 400 };

struct Courier {
    char *place;
    char *url;
    GitCommand *at_home; /* in the user's repository, where it only reads */
    GPtrArray *settings; /* those in force there */
    bool uses_sha256;
    Scratch *repository;    /* NULL until it is needed */
    GitCommand *in_scratch; /* likewise */
};

/* git takes any other word for the name of a remote. */
static bool looks_like_url(const char *folder, const char *place)
{
    g_autofree char *path = g_canonicalize_filename(place, folder);
    return strpbrk(place, ":/") || g_file_test(path, G_FILE_TEST_IS_DIR);
}

Courier *courier_new(const char *folder, const char *place, GError **error)
{
    g_autoptr(Courier) courier = g_new0(Courier, 1);
    courier->place = g_strdup(place);
    courier->at_home = git_command_new_online(folder, error);
    if (courier->at_home)
        courier->settings = git_settings_read(courier->at_home, error);
    if (!courier->settings) {
        g_prefix_error(error, "cannot use git: ");
        return NULL;
    }
    g_autofree char *url_key = g_strconcat("remote.", place, ".url", NULL);
    const char *url = git_settings_find(courier->settings, url_key);
    if (!url && !looks_like_url(folder, place)) {
        error_set(error,
                  "there is no git remote '%s' here; name another with `remote: git:NAME-OR-URL` in the "
                  "registry, or with --remote",
                  place);
        return NULL;
    }
    courier->url = g_strdup(url ? url : place);
    const char *object_format = git_settings_find(courier->settings, "extensions.objectformat");
    courier->uses_sha256 = g_strcmp0(object_format, "sha256") == 0;
    return g_steal_pointer(&courier);
}

void courier_free(Courier *courier)
{
    g_clear_pointer(&courier->at_home, git_command_free);
    g_clear_pointer(&courier->in_scratch, git_command_free);
    g_clear_pointer(&courier->repository, scratch_free);
    g_clear_pointer(&courier->settings, g_ptr_array_unref);
    g_free(courier->place);
    g_free(courier->url);
    g_free(courier);
}

const char *courier_url(const Courier *courier)
{
    return courier->url;
}

static bool tells_no_cause(const char *line)
{
    static const char *const starts[] = {
        "hint:",
        "To ",
        "From ",
        "* [new",
        "- [deleted]",
        "= [up to date]",
        "error: failed to push some refs",
        "Please make sure you have",
        "and the repository exists",
        NULL,
    };
    return !*line || g_str_equal(line, "remote:") || text_starts_with_any(line, starts);
}

/* ssh and the server give the cause before git's own last words, so the first few lines are all kept. */
static void report_cause(const Courier *courier, const char *complaint, GError **error)
{
    g_autofree char *scrubbed = remote_address_scrub(courier->url, complaint);
    g_auto(GStrv) lines = text_lines(scrubbed);
    g_autoptr(GString) cause = g_string_new(NULL);
    guint count = 0;
    for (char **line = lines; *line && count < MOST_LINES_OF_CAUSE; line++) {
        const char *text = g_strstrip(*line);
        if (tells_no_cause(text))
            continue;
        if (g_str_has_prefix(text, "fatal: "))
            text += strlen("fatal: ");
        g_autofree char *summary = text_summary(text, MOST_CHARACTERS_IN_LINE);
        g_string_append_printf(cause, "%s%s", count ? "; " : "", summary);
        count++;
    }
    error_set(error, "%s", text_or(cause->str, "git failed, and did not say why"));
}

static GString *run_online(const Courier *courier, const GitCommand *git, const char *const *arguments,
                           const GString *input, GError **error)
{
    g_autoptr(GString) complaint = g_string_new(NULL);
    GString *output = git_command_capture(git, arguments, input, complaint);
    if (!output)
        report_cause(courier, complaint->str, error);
    return output;
}

GString *courier_list_refs(Courier *courier, GError **error)
{
    GString *refs = run_online(courier, courier->at_home,
                               GIT_ARGUMENTS("ls-remote", "--refs", courier->place), NULL, error);
    if (refs && refs->len)
        courier->uses_sha256 = strcspn(refs->str, "\t") == SHA256_DIGITS;
    return refs;
}

static bool make_repository(Courier *courier, GitCommand *git, GError **error)
{
    g_clear_pointer(&courier->repository, scratch_free);
    courier->repository = scratch_new_guarded(error);
    if (!courier->repository)
        return false;
    git_command_set_variable(git, "GIT_DIR", courier->repository->path);
    const char *format = courier->uses_sha256 ? "--object-format=sha256" : "--object-format=sha1";
    g_autoptr(GString) output =
        git_command_run(git, GIT_ARGUMENTS("init", "--quiet", "--bare", "--template=", format), NULL, error);
    return output != NULL;
}

const GitCommand *courier_git(Courier *courier, GError **error)
{
    static const char *const own_settings[] = {
        /* The parts are compressed already. */
        "core.compression=0",
        "pack.compression=0",
        "pack.window=0",
        /* One pack is quicker than a file for each object, and nothing here need outlast a crash. */
        "fetch.unpackLimit=1",
        "fastimport.unpackLimit=0",
        "core.fsync=none",
        /* Whatever the user has asked for in other repositories. */
        "gc.auto=0",
        "maintenance.auto=false",
        "fetch.writeCommitGraph=false",
        "push.negotiate=false",
    };
    if (courier->in_scratch)
        return courier->in_scratch;
    g_autoptr(GitCommand) git = git_command_copy(courier->at_home);
    if (!make_repository(courier, git, error))
        return NULL;
    if (!git_settings_carry_over(courier->settings, courier->place, COURIER_REMOTE, git, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(own_settings); i++)
        git_command_configure(git, own_settings[i]);
    courier->in_scratch = g_steal_pointer(&git);
    return courier->in_scratch;
}

bool courier_run(Courier *courier, const char *const *arguments, const GString *input, GError **error)
{
    const GitCommand *git = courier_git(courier, error);
    g_autoptr(GString) output = git ? run_online(courier, git, arguments, input, error) : NULL;
    return output != NULL;
}
