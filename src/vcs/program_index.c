#include "vcs/program_index.h"

#include "base/scratch.h"

/* One file in the raw output of a diff. */
typedef struct {
    FileState before;
    FileState after;
    bool is_in_conflict;
} RawChange;

static FileMode parse_mode(const char *octal)
{
    return (FileMode)g_ascii_strtoull(octal, NULL, 8);
}

/* git writes zeros for no id. */
static ObjectId parse_id(const char *hex)
{
    return object_id_from(hex[strspn(hex, "0")] ? hex : NULL);
}

/* ":MODE MODE ID ID STATUS" */
static bool parse_change(const char *summary, RawChange *change)
{
    g_auto(GStrv) words = g_strsplit(summary, " ", -1);
    if (summary[0] != ':' || g_strv_length(words) != 5)
        return false;
    *change = (RawChange){
        .before = {.mode = parse_mode(words[0] + 1), .id = parse_id(words[2])},
        .after = {.mode = parse_mode(words[1]), .id = parse_id(words[3])},
        .is_in_conflict = g_str_equal(words[4], "U"),
    };
    return true;
}

/* "TAG MODE ID STAGE", a tab and the path, as from `ls-files -v --stage`. The path is lent. */
static bool parse_entry(char *line, FileState *entry)
{
    char *tab = strchr(line, '\t');
    g_auto(GStrv) words = g_strsplit(line, " ", 4);
    if (!tab || g_strv_length(words) != 4)
        return false;
    *entry = (FileState){.path = tab + 1, .mode = parse_mode(words[1]), .id = parse_id(words[2])};
    return true;
}

static GPtrArray *list_entries(const GitCommand *git)
{
    return git_command_run_fields(git, GIT_ARGUMENTS("ls-files", "-z", "-v", "--stage"), NULL, NULL);
}

bool program_index_list_staged(const GitCommand *git, const ObjectId *tree, GArray *staged, GError **error)
{
    const char *const *arguments =
        GIT_ARGUMENTS("diff-index", "--cached", "--raw", "-z", "--no-renames", "--ita-invisible-in-index",
                      "--ignore-submodules=dirty", tree->hex, "--");
    g_autoptr(GPtrArray) fields = git_command_run_fields(git, arguments, NULL, error);
    if (!fields) {
        g_prefix_error(error, "git cannot read the index: ");
        return false;
    }
    for (guint i = 0; i + 1 < fields->len; i += 2) {
        RawChange change;
        if (!parse_change(fields->pdata[i], &change))
            return fail(error, "cannot understand this output of git: '%s'", (char *)fields->pdata[i]);
        if (!change.is_in_conflict)
            file_states_add(staged, fields->pdata[i + 1], change.after.mode, &change.after.id);
    }
    return true;
}

/* Those that git does not compare with the disk. */
static bool add_special_entries(const GitCommand *git, Suspects *suspects)
{
    g_autoptr(GPtrArray) lines = list_entries(git);
    if (!lines)
        return false;
    for (guint i = 0; i < lines->len; i++) {
        char *line = lines->pdata[i];
        bool is_left_out = g_ascii_toupper(line[0]) == 'S';
        bool is_assumed_unchanged = g_ascii_islower(line[0]);
        FileState entry;
        if (!parse_entry(line, &entry))
            return false;
        if (is_left_out || entry.mode == MODE_SUBMODULE)
            file_states_add(suspects->optional, entry.path, entry.mode, &entry.id);
        else if (is_assumed_unchanged)
            file_states_add(suspects->files, entry.path, entry.mode, &entry.id);
    }
    return true;
}

bool program_index_list_suspects(const GitCommand *git, Suspects *suspects)
{
    g_autoptr(GitCommand) unfiltered = git_command_copy(git);
    if (!git_command_disable_filters(unfiltered) || !add_special_entries(unfiltered, suspects))
        return false;
    const char *const *arguments =
        GIT_ARGUMENTS("diff-files", "--raw", "-z", "-0", "--no-renames", "--ignore-submodules=all");
    g_autoptr(GPtrArray) fields = git_command_run_fields(unfiltered, arguments, NULL, NULL);
    if (!fields)
        return false;
    for (guint i = 0; i + 1 < fields->len; i += 2) {
        RawChange change;
        if (!parse_change(fields->pdata[i], &change))
            return false;
        file_states_add(suspects->files, fields->pdata[i + 1], change.after.mode, &change.before.id);
    }
    return true;
}

static GString *join_paths(const GArray *files)
{
    GString *paths = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        g_string_append(paths, file_states_at(files, i)->path);
        g_string_append_c(paths, '\0');
    }
    return paths;
}

static bool copy_entries(const GitCommand *git, const GArray *files)
{
    g_autoptr(GString) entries = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        const FileState *file = file_states_at(files, i);
        if (object_id_is_set(&file->id))
            g_string_append_printf(entries, "%o %s\t%s%c", (unsigned)file->mode, file->id.hex, file->path,
                                   '\0');
    }
    g_autoptr(GString) output =
        git_command_run(git, GIT_ARGUMENTS("update-index", "-z", "--index-info"), entries, NULL);
    return output != NULL;
}

/* Gives the sorted FileState of the files, as they are added to a temporary index. `git hash-object` would
 * not do: whether line ends are converted depends on the text that the index has. */
static GArray *add_to_temporary_index(const GitCommand *git, const GArray *files, const GString *paths)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_autoptr(GitCommand) aside = git_command_copy(git);
    if (!scratch || !git_command_disable_filters(aside))
        return NULL;
    g_autofree char *index = scratch_path(scratch, "index");
    git_command_set_variable(aside, "GIT_INDEX_FILE", index);
    /* A split index would put its shared part in the repository. */
    git_command_configure(aside, "core.splitIndex=false");
    git_command_configure(aside, "core.sparseCheckout=false");
    git_command_configure(aside, "core.ignoreStat=false");
    git_command_configure(aside, "core.safecrlf=false");
    if (!copy_entries(aside, files))
        return NULL;
    g_autoptr(GString) output = git_command_run(
        aside, GIT_ARGUMENTS("update-index", "--add", "--info-only", "-z", "--stdin"), paths, NULL);
    g_autoptr(GPtrArray) lines = output ? list_entries(aside) : NULL;
    if (!lines)
        return NULL;
    GArray *added = file_states_new();
    for (guint i = 0; i < lines->len; i++) {
        FileState entry;
        if (parse_entry(lines->pdata[i], &entry))
            file_states_add(added, entry.path, entry.mode, &entry.id);
    }
    file_states_sort(added);
    return added;
}

bool program_index_hash_files(const GitCommand *git, GArray *files)
{
    g_autoptr(GString) paths = join_paths(files);
    g_autoptr(GArray) added = add_to_temporary_index(git, files, paths);
    /* For each file it gives the path, the attribute and its value. */
    g_autoptr(GPtrArray) filters =
        git_command_run_fields(git, GIT_ARGUMENTS("check-attr", "-z", "--stdin", "filter"), paths, NULL);
    if (!added || !filters || filters->len != 3 * files->len)
        return false;
    for (guint i = 0; i < files->len; i++) {
        FileState *file = file_states_at(files, i);
        const FileState *hashed = file_states_find(added, file->path);
        if (!hashed)
            return false;
        if (object_id_equal(&hashed->id, &file->id))
            continue;
        const char *filter = filters->pdata[3 * i + 2];
        bool is_filtered = !g_str_equal(filter, "unspecified") && !g_str_equal(filter, "unset");
        file->id = is_filtered ? (ObjectId){0} : hashed->id;
    }
    return true;
}
