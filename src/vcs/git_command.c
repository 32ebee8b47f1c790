#include "vcs/git_command.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const REPOSITORY_VARIABLES[] = {
    "GIT_DIR",        "GIT_WORK_TREE",        "GIT_COMMON_DIR",
    "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
};

char **git_environment_without_repository(void)
{
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(REPOSITORY_VARIABLES); i++)
        environment = g_environ_unsetenv(environment, REPOSITORY_VARIABLES[i]);
    return environment;
}

GitCommand *git_command_new_online(const char *folder, GError **error)
{
    g_autofree char *program = g_find_program_in_path("git");
    if (!program) {
        error_set(error, "it is not installed");
        return NULL;
    }
    GitCommand *git = g_new(GitCommand, 1);
    *git = (GitCommand){
        .folder = g_canonicalize_filename(folder ? folder : ".", NULL),
        .environment = folder ? git_environment_without_repository() : g_get_environ(),
        .prefix = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_add(git->prefix, g_canonicalize_filename(program, NULL));
    /* With this, `git config` would list other settings than those that are in force. */
    git->environment = g_environ_unsetenv(git->environment, "GIT_CONFIG");
    git_command_set_variable(git, "GIT_NO_LAZY_FETCH", "1");
    git_command_set_variable(git, "GIT_OPTIONAL_LOCKS", "0");
    /* libgit2 knows no replacements, and an id must mean the same in every clone. */
    git_command_set_variable(git, "GIT_NO_REPLACE_OBJECTS", "1");
    git_command_set_variable(git, "GIT_LITERAL_PATHSPECS", "0");
    git_command_set_variable(git, "LC_ALL", "C");
    git_command_configure(git, "core.fsmonitor=");
    git_command_configure(git, "core.hooksPath=/dev/null");
    return git;
}

GitCommand *git_command_new(const char *folder, GError **error)
{
    GitCommand *git = git_command_new_online(folder, error);
    /* A git that is too old for GIT_NO_LAZY_FETCH tries to fetch, and finds every transport forbidden. */
    if (git)
        git_command_set_variable(git, "GIT_ALLOW_PROTOCOL", "");
    return git;
}

GitCommand *git_command_copy(const GitCommand *git)
{
    GitCommand *copy = g_new(GitCommand, 1);
    *copy = (GitCommand){
        .folder = g_strdup(git->folder),
        .environment = g_strdupv(git->environment),
        .prefix = g_ptr_array_new_with_free_func(g_free),
    };
    for (guint i = 0; i < git->prefix->len; i++)
        g_ptr_array_add(copy->prefix, g_strdup(git->prefix->pdata[i]));
    return copy;
}

void git_command_free(GitCommand *git)
{
    g_free(git->folder);
    g_strfreev(git->environment);
    g_ptr_array_unref(git->prefix);
    g_clear_pointer(&git->diverted, scratch_free);
    g_free(git);
}

void git_command_set_variable(GitCommand *git, const char *name, const char *value)
{
    git->environment = g_environ_setenv(git->environment, name, value, TRUE);
}

void git_command_configure(GitCommand *git, const char *setting)
{
    g_ptr_array_add(git->prefix, g_strdup("-c"));
    g_ptr_array_add(git->prefix, g_strdup(setting));
}

bool git_command_disable_filters(GitCommand *git)
{
    g_autoptr(GPtrArray) keys =
        git_command_run_fields(git, GIT_ARGUMENTS("config", "-z", "--list", "--name-only"), NULL, NULL);
    if (!keys)
        return false;
    for (guint i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i];
        if (!g_str_has_prefix(key, "filter."))
            continue;
        /* `git -c` cannot name such a key. */
        if (strchr(key, '='))
            return false;
        /* An empty value is no program, and for `required` it is false. */
        g_autofree char *setting = g_strconcat(key, "=", NULL);
        git_command_configure(git, setting);
    }
    return true;
}

void git_command_divert_objects(GitCommand *git, const char *objects)
{
    git->diverted = scratch_new(NULL);
    /* Where not even a temporary folder can be written, reading must still work. */
    if (git->diverted && scratch_write(git->diverted, "info/alternates", objects, NULL))
        git_command_set_variable(git, "GIT_OBJECT_DIRECTORY", git->diverted->path);
}

/* A socket and not a pipe, since sending to one whose reader has died need not raise SIGPIPE. Without
 * `complaints`, standard error is dropped. */
static int spawn(const GitCommand *git, const char *const *arguments, GPid *pid, int *complaints,
                 GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_extend(words, git->prefix, NULL, NULL);
    for (const char *const *argument = arguments; *argument; argument++)
        g_ptr_array_add(words, (char *)*argument);
    g_ptr_array_add(words, NULL);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set(error, "it cannot be started: %s", g_strerror(errno));
        return -1;
    }
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD;
    if (!complaints)
        flags |= G_SPAWN_STDERR_TO_DEV_NULL;
    bool started = g_spawn_async_with_pipes_and_fds(
        git->folder, (const char *const *)words->pdata, (const char *const *)git->environment, flags, NULL,
        NULL, ends[1], ends[1], -1, NULL, NULL, 0, pid, NULL, NULL, complaints, error);
    close(ends[1]);
    if (started)
        return ends[0];
    close(ends[0]);
    return -1;
}

int git_command_start(const GitCommand *git, const char *const *arguments, GPid *pid)
{
    return spawn(git, arguments, pid, NULL, NULL);
}

int git_command_wait(GPid pid)
{
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status;
}

/* At the end of the stream it closes the descriptor, and poll() then passes over it. */
static void receive(struct pollfd *stream, GString *text)
{
    if (!(stream->revents & ~POLLOUT))
        return;
    char block[16 * 1024];
    ssize_t size = TEMP_FAILURE_RETRY(read(stream->fd, block, sizeof block));
    if (size > 0) {
        g_string_append_len(text, block, size);
    } else {
        close(stream->fd);
        stream->fd = -1;
    }
}

static void send_more(struct pollfd *stream, const GString *input, size_t *sent)
{
    if (!(stream->revents & POLLOUT))
        return;
    if (input && *sent < input->len) {
        ssize_t size = send(stream->fd, input->str + *sent, input->len - *sent, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (size > 0)
            *sent += (size_t)size;
        if (size > 0 || errno == EAGAIN || errno == EINTR)
            return;
    }
    shutdown(stream->fd, SHUT_WR);
    stream->events = POLLIN;
}

/* Warnings can come before the cause, and advice after it. */
static void report_complaint(const char *complaint, const char *command, GError **error)
{
    const char *fatal = strstr(complaint, "fatal: ");
    const char *cause = fatal ? fatal + strlen("fatal: ") : complaint;
    g_auto(GStrv) lines = g_strsplit(cause, "\n", 3);
    if (!lines[0])
        error_set(error, "`git %s` failed", command);
    else if (g_str_has_suffix(lines[0], ":") && lines[1])
        error_set(error, "%s %s", lines[0], g_strstrip(lines[1]));
    else
        error_set(error, "%s", lines[0]);
}

GString *git_command_capture(const GitCommand *git, const char *const *arguments, const GString *input,
                             GString *complaint)
{
    GPid pid;
    int complaints;
    g_autoptr(GError) fault = NULL;
    int channel = spawn(git, arguments, &pid, &complaints, &fault);
    if (channel < 0) {
        g_string_append(complaint, fault->message);
        return NULL;
    }
    g_autoptr(GString) output = g_string_new(NULL);
    struct pollfd streams[] = {{.fd = channel, .events = POLLIN | POLLOUT},
                               {.fd = complaints, .events = POLLIN}};
    size_t sent = 0;
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        if (poll(streams, G_N_ELEMENTS(streams), -1) < 0)
            continue;
        send_more(&streams[0], input, &sent);
        receive(&streams[0], output);
        receive(&streams[1], complaint);
    }
    return git_command_wait(pid) == 0 ? g_steal_pointer(&output) : NULL;
}

GString *git_command_run(const GitCommand *git, const char *const *arguments, const GString *input,
                         GError **error)
{
    g_autoptr(GString) complaint = g_string_new(NULL);
    GString *output = git_command_capture(git, arguments, input, complaint);
    if (!output)
        report_complaint(complaint->str, arguments[0], error);
    return output;
}

GPtrArray *git_command_run_fields(const GitCommand *git, const char *const *arguments, const GString *input,
                                  GError **error)
{
    g_autoptr(GString) output = git_command_run(git, arguments, input, error);
    if (!output)
        return NULL;
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    for (size_t at = 0; at < output->len; at += strlen(output->str + at) + 1)
        g_ptr_array_add(fields, g_strdup(output->str + at));
    return fields;
}

char *git_command_run_line(const GitCommand *git, const char *const *arguments, const GString *input,
                           GError **error)
{
    GString *output = git_command_run(git, arguments, input, error);
    if (!output)
        return NULL;
    if (g_str_has_suffix(output->str, "\n"))
        g_string_truncate(output, output->len - 1);
    return g_string_free(output, FALSE);
}
