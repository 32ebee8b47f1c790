/* The table of flags: parsing them, and describing them in --help. */
#pragma once

#include "cli/command.h"

#define GLOBAL_FLAGS "directory registry db help"
/* Those that may come before the command. */
#define LEADING_FLAGS GLOBAL_FLAGS " version"

typedef enum { FLAG_SWITCH, FLAG_TEXT, FLAG_PATH, FLAG_TEXTS, FLAG_PATHS } FlagKind;

typedef struct {
    const char *name;
    char letter;
    FlagKind kind;
    size_t offset;
    const char *value_name;
    const char *help;
    const char *key; /* how commands list it, if another flag has the same name; else NULL */
} Flag;

/* `name`, which may be a key, must be in the table. */
const Flag *flag_named(const char *name);
bool flag_is_list(const Flag *flag);

/* Whether flags are still looked for after the first word that is no flag. */
typedef enum { FLAGS_BEFORE_WORDS, FLAGS_ANYWHERE } FlagPlace;

/* Removes the flags that `names` lists from `words`, whose first item is left alone. */
bool flags_parse(Flags *flags, const char *names, FlagPlace place, char ***words, GError **error);
void flags_clear(Flags *flags);
void flags_print_help(const char *names);
