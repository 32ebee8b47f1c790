#include "remote/postgres/url.h"

#include "remote/postgres/library.h"

/* A bare @ or / in a password makes the rest of it the host or the database. */
static bool has_stray_at(const char *url)
{
    const char *login = strstr(url, "://") + strlen("://");
    const char *end = login + strcspn(login, "@/?");
    return *end && strchr(end + 1, '@');
}

/* "user:password" without a host reads as a host and a port. */
static bool is_bad_port(const PQconninfoOption *option)
{
    if (!g_str_equal(option->keyword, "port") || !option->val)
        return false;
    g_auto(GStrv) ports = g_strsplit(option->val, ",", -1);
    for (char **port = ports; *port; port++)
        if (**port && !g_ascii_string_to_unsigned(*port, 10, 1, G_MAXUINT16, NULL, NULL))
            return true;
    return false;
}

bool url_is_well_formed(const char *url)
{
    PQconninfoOption *options = libpq.PQconninfoParse(url, NULL);
    if (!options)
        return false;
    bool has_bad_port = false;
    for (const PQconninfoOption *option = options; option->keyword; option++)
        has_bad_port |= is_bad_port(option);
    libpq.PQconninfoFree(options);
    return !has_bad_port && !has_stray_at(url);
}
