#include "base/remote_address.h"

#include "base/text.h"

#define GIT_PREFIX "git:"
#define HIDDEN "***"

static const char *const POSTGRES_SCHEMES[] = {"postgresql://", "postgres://", NULL};

static char *replace_matches(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

bool remote_address_parse(const char *text, RemoteAddress *address, GError **error)
{
    *address = (RemoteAddress){.kind = REMOTE_GIT};
    if (text_starts_with_any(text, POSTGRES_SCHEMES))
        *address = (RemoteAddress){.kind = REMOTE_POSTGRES, .place = text};
    else if (g_str_equal(text, DEFAULT_REMOTE))
        address->place = "origin";
    else if (g_str_has_prefix(text, "git://"))
        address->place = text;
    else if (g_str_has_prefix(text, GIT_PREFIX))
        address->place = text + strlen(GIT_PREFIX);
    /* git would take a leading dash for an option. */
    if (!text_is_empty(address->place) && !strchr("- ", *address->place))
        return true;
    /* A misspelt scheme hides where the login starts. */
    g_autofree char *without_login = remote_address_show(text);
    g_autofree char *shown = replace_matches(".*@", without_login, HIDDEN "@");
    return fail(error, "bad remote '%s': write git, git:NAME, git:URL or postgresql://HOST/DATABASE", shown);
}

char *remote_address_show(const char *text)
{
    g_autofree char *without_parameter = replace_matches("(?i)(password\\s*=)[^&]*", text, "\\1" HIDDEN);
    return replace_matches("://.*@", without_parameter, "://");
}

static void hide_word(GString *message, const char *word)
{
    if (!text_is_empty(word))
        g_string_replace(message, word, HIDDEN, 0);
}

/* The secret is the pattern's first group. */
static void hide_secret(GString *message, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return;
    g_autofree char *written = g_match_info_fetch(match, 1);
    g_autofree char *meant = g_uri_unescape_string(written, NULL);
    hide_word(message, written);
    hide_word(message, meant);
}

char *remote_address_scrub(const char *text, const char *message)
{
    g_autofree char *without_logins = replace_matches("://[^\\s']*@", message, "://");
    GString *scrubbed = g_string_new(without_logins);
    hide_secret(scrubbed, "://[^:@]*:(.*)@", text);
    hide_secret(scrubbed, "https?://([^:@/]{20,})[:@]", text);
    hide_secret(scrubbed, "(?i)password=([^&]*)", text);
    return g_string_free(scrubbed, FALSE);
}
