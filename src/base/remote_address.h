/* The value of `remote:` and --remote. It may hold a password, so it is never shown as it is. */
#pragma once

#include "base/error.h"

#define DEFAULT_REMOTE "git"

typedef enum { REMOTE_GIT, REMOTE_POSTGRES } RemoteKind;

typedef struct {
    RemoteKind kind;
    const char *place; /* lent: what git or libpq is given */
} RemoteAddress;

bool remote_address_parse(const char *text, RemoteAddress *address, GError **error);
/* Without any user name and password, since a token can stand for either. */
char *remote_address_show(const char *text);
/* Takes the secrets of the address `text` out of another program's message. */
char *remote_address_scrub(const char *text, const char *message);
