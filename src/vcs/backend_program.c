#include "vcs/backend.h"
#include "vcs/cat_file.h"
#include "vcs/object_format.h"
#include "vcs/program_index.h"

#include <stdlib.h>

typedef struct {
    GitCommand *git;
    CatFile *objects;
    char *objects_folder;
    ObjectId empty_tree;
} ProgramBackend;

static GBytes *read_object(void *self, const ObjectId *id, ObjectType type)
{
    static const char *const types[] = {
        [OBJECT_COMMIT] = "commit",
        [OBJECT_TREE] = "tree",
        [OBJECT_BLOB] = "blob",
    };
    ProgramBackend *program = self;
    ObjectHeader header;
    g_autoptr(GBytes) content = cat_file_read(program->objects, id->hex, &header);
    /* git also takes the start of an id, or the name of a branch. */
    if (!content || !object_id_equal(&header.id, id) || !g_str_equal(header.type, types[type]))
        return NULL;
    return g_steal_pointer(&content);
}

static bool resolve_commit(void *self, const char *revision, ObjectId *commit)
{
    ProgramBackend *program = self;
    ObjectHeader header;
    g_autoptr(GBytes) named = cat_file_read(program->objects, revision, &header);
    if (!named)
        return false;
    if (g_str_equal(header.type, "tag")) {
        g_autofree char *peeled = g_strconcat(header.id.hex, "^{commit}", NULL);
        return resolve_commit(self, peeled, commit);
    }
    *commit = header.id;
    return g_str_equal(header.type, "commit");
}

static char *resolve_reference(void *self, const char *name)
{
    ProgramBackend *program = self;
    if (name[0] == '-')
        return NULL;
    const char *const *arguments = GIT_ARGUMENTS("rev-parse", "--verify", "--symbolic-full-name", name);
    g_autoptr(GString) output = git_command_run(program->git, arguments, NULL, NULL);
    return output ? g_strdup(g_strchomp(output->str)) : NULL;
}

/* git stores trees when it expands or shrinks a sparse index, even if it only reads that index. */
static GitCommand *command_for_index(const ProgramBackend *program)
{
    GitCommand *git = git_command_copy(program->git);
    git_command_divert_objects(git, program->objects_folder);
    return git;
}

static bool list_staged(void *self, const ObjectId *tree, GArray *staged, GError **error)
{
    ProgramBackend *program = self;
    g_autoptr(GitCommand) git = command_for_index(program);
    return program_index_list_staged(git, object_id_is_set(tree) ? tree : &program->empty_tree, staged,
                                     error);
}

static bool list_suspects(void *self, Suspects *suspects)
{
    g_autoptr(GitCommand) git = command_for_index(self);
    return program_index_list_suspects(git, suspects);
}

static bool hash_files(void *self, GArray *files)
{
    g_autoptr(GitCommand) git = command_for_index(self);
    return program_index_hash_files(git, files);
}

static bool succeeds(const GitCommand *git, const char *const *arguments, GError **error)
{
    g_autoptr(GString) output = git_command_run(git, arguments, NULL, error);
    return output != NULL;
}

static bool is_ignored(void *self, const char *path)
{
    ProgramBackend *program = self;
    /* A colon at the start would have a meaning. */
    g_autofree char *plain = g_strconcat("./", path, NULL);
    return succeeds(program->git, GIT_ARGUMENTS("check-ignore", "--quiet", "--no-index", plain), NULL);
}

static bool is_partial(void *self)
{
    ProgramBackend *program = self;
    const char *keys = "^(extensions\\.partialclone|remote\\..*\\.promisor)$";
    return succeeds(program->git, GIT_ARGUMENTS("config", "--get-regexp", keys), NULL);
}

static void blame(void *self, const char *path, unsigned first, unsigned last, LineOrigin *origins)
{
    static const char time_key[] = "\nauthor-time ";
    ProgramBackend *program = self;
    g_autofree char *range = g_strdup_printf("-L%u,%u", first, last);
    const char *const *arguments = GIT_ARGUMENTS("blame", "--line-porcelain", "--no-textconv",
                                                 "--no-ignore-revs-file", range, "HEAD", "--", path);
    g_autoptr(GString) output = git_command_run(program->git, arguments, NULL, NULL);
    /* Each record starts with its commit, and ends with the line itself, after a tab. */
    const char *record = output ? output->str : NULL;
    for (LineOrigin *origin = origins; record && origin <= origins + (last - first); origin++) {
        const char *time = strstr(record, time_key);
        const char *text = strstr(record, "\n\t");
        if (!time || !text || !object_id_parse(record, (size_t)(text - record), &origin->commit))
            return;
        origin->at = g_ascii_strtoll(time + strlen(time_key), NULL, 10);
        const char *end = strchr(text + 1, '\n');
        record = end ? end + 1 : NULL;
    }
}

static void free_backend(void *self)
{
    ProgramBackend *program = self;
    cat_file_free(program->objects);
    git_command_free(program->git);
    g_free(program->objects_folder);
    g_free(program);
}

static const BackendOps OPS = {
    .read_object = read_object,
    .resolve_commit = resolve_commit,
    .resolve_reference = resolve_reference,
    .list_staged = list_staged,
    .list_suspects = list_suspects,
    .hash_files = hash_files,
    .is_ignored = is_ignored,
    .is_partial = is_partial,
    .blame = blame,
    .free = free_backend,
};

/* The lines of the answer in ask_layout(). */
enum {
    LINE_FORMAT,
    LINE_GIT_FOLDER,
    LINE_COMMON_FOLDER,
    LINE_OBJECTS_FOLDER,
    LINE_IN_WORK_TREE,
    LINE_WAY_UP
};

static char **ask_layout(const GitCommand *git, GError **error)
{
    const char *const *arguments =
        GIT_ARGUMENTS("rev-parse", "--show-object-format", "--absolute-git-dir", "--git-common-dir",
                      "--git-path", "objects", "--is-inside-work-tree", "--show-cdup");
    g_autoptr(GString) output = git_command_run(git, arguments, NULL, error);
    if (!output)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(output->str, "\n", -1);
    if (g_strv_length(lines) > LINE_WAY_UP &&
        g_strv_contains(GIT_ARGUMENTS("sha1", "sha256"), lines[LINE_FORMAT]) &&
        g_strv_contains(GIT_ARGUMENTS("true", "false"), lines[LINE_IN_WORK_TREE]))
        return g_steal_pointer(&lines);
    error_set(error, "it is older than 2.25, or the repository is of an unknown kind");
    return NULL;
}

/* It ends with a slash, as libgit2's folders do. */
static char *real_folder(const char *base, const char *path)
{
    g_autofree char *whole = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(base, path, NULL);
    g_autofree char *real = realpath(whole, NULL);
    return g_build_filename(real ? real : whole, "/", NULL);
}

static bool check_index(const ProgramBackend *program, GError **error)
{
    g_autoptr(GitCommand) git = command_for_index(program);
    return succeeds(git, GIT_ARGUMENTS("ls-files", "--unmerged"), error);
}

bool backend_open_program(const char *folder, Backend *backend, GError **error)
{
    g_autoptr(GitCommand) git = git_command_new(folder, error);
    g_auto(GStrv) layout = git ? ask_layout(git, error) : NULL;
    if (!layout)
        return false;
    ProgramBackend *program = g_new(ProgramBackend, 1);
    *backend = (Backend){
        .ops = &OPS,
        .self = program,
        .common_folder = real_folder(git->folder, layout[LINE_COMMON_FOLDER]),
        .hash = g_str_equal(layout[LINE_FORMAT], "sha256") ? G_CHECKSUM_SHA256 : G_CHECKSUM_SHA1,
    };
    program->objects_folder = real_folder(git->folder, layout[LINE_OBJECTS_FOLDER]);
    git_command_set_variable(git, "GIT_DIR", layout[LINE_GIT_FOLDER]);
    if (g_str_equal(layout[LINE_IN_WORK_TREE], "true")) {
        backend->top = real_folder(git->folder, layout[LINE_WAY_UP]);
        git_command_set_variable(git, "GIT_WORK_TREE", backend->top);
        /* git names paths from the folder that it runs in. */
        g_free(git->folder);
        git->folder = g_strdup(backend->top);
    }
    program->git = g_steal_pointer(&git);
    program->objects = cat_file_new(program->git);
    program->empty_tree = object_id_compute(backend->hash, "tree", "", 0);
    /* A damaged index is a fault. A hook reads the index next, and need not wait for this. */
    return !folder || check_index(program, error);
}
