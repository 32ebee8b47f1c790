#include "remote/git/settings.h"

#include "base/text.h"

static const char *const TRANSPORT_KEYS[] = {
    "credential.",     "http.",        "url.",          "ssh.", "protocol.",
    "core.sshcommand", "core.askpass", "core.gitproxy", NULL,
};

/* The others, such as `mirror`, `fetch` and `promisor`, would change what is sent or fetched. */
static const char *const REMOTE_KEYS[] = {
    "url", "pushurl", "proxy", "proxyauthmethod", "uploadpack", "receivepack", "vcs", NULL,
};

GPtrArray *git_settings_read(const GitCommand *git, GError **error)
{
    return git_command_run_fields(git, GIT_ARGUMENTS("config", "-z", "--list"), NULL, error);
}

static char *key_of(const char *setting)
{
    return g_strndup(setting, strcspn(setting, "\n"));
}

static const char *value_of(const char *setting)
{
    const char *line_end = strchr(setting, '\n');
    return line_end ? line_end + 1 : "true";
}

const char *git_settings_find(const GPtrArray *settings, const char *key)
{
    for (guint i = 0; i < settings->len; i++) {
        g_autofree char *own_key = key_of(settings->pdata[i]);
        if (g_str_equal(own_key, key))
            return value_of(settings->pdata[i]);
    }
    return NULL;
}

static void add_setting(GitCommand *git, const char *key, const char *value)
{
    const char *given = g_environ_getenv(git->environment, "GIT_CONFIG_COUNT");
    guint64 count = g_ascii_strtoull(text_or(given, "0"), NULL, 10);
    g_autofree char *key_variable = g_strdup_printf("GIT_CONFIG_KEY_%" G_GUINT64_FORMAT, count);
    g_autofree char *value_variable = g_strdup_printf("GIT_CONFIG_VALUE_%" G_GUINT64_FORMAT, count);
    g_autofree char *new_count = g_strdup_printf("%" G_GUINT64_FORMAT, count + 1);
    git_command_set_variable(git, key_variable, key);
    git_command_set_variable(git, value_variable, value);
    git_command_set_variable(git, "GIT_CONFIG_COUNT", new_count);
}

static void add_remote(const GPtrArray *settings, const char *place, const char *alias, GitCommand *git)
{
    g_autofree char *section = g_strconcat("remote.", place, ".", NULL);
    g_autofree char *url_key = g_strconcat(section, "url", NULL);
    g_autofree char *alias_url_key = g_strconcat("remote.", alias, ".url", NULL);
    if (!git_settings_find(settings, url_key))
        add_setting(git, alias_url_key, place);
    for (guint i = 0; i < settings->len; i++) {
        g_autofree char *key = key_of(settings->pdata[i]);
        if (!g_str_has_prefix(key, section) || !g_strv_contains(REMOTE_KEYS, key + strlen(section)))
            continue;
        g_autofree char *alias_key = g_strconcat("remote.", alias, ".", key + strlen(section), NULL);
        add_setting(git, alias_key, value_of(settings->pdata[i]));
    }
}

bool git_settings_carry_over(const GPtrArray *settings, const char *place, const char *alias, GitCommand *git,
                             GError **error)
{
    /* Those that the environment gave are in `settings`, and must come after the repository's again. */
    git_command_set_variable(git, "GIT_CONFIG_COUNT", "0");
    g_autoptr(GPtrArray) present = git_settings_read(git, error);
    if (!present)
        return false;
    for (guint i = 0; i < settings->len; i++) {
        const char *setting = settings->pdata[i];
        if (!text_starts_with_any(setting, TRANSPORT_KEYS))
            continue;
        /* A key such as http.extraheader takes effect once for each time that it is given. */
        guint index;
        if (g_ptr_array_find_with_equal_func(present, setting, g_str_equal, &index)) {
            g_ptr_array_remove_index(present, index);
            continue;
        }
        g_autofree char *key = key_of(setting);
        add_setting(git, key, value_of(setting));
    }
    add_remote(settings, place, alias, git);
    return true;
}
