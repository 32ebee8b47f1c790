/* What the manual and the completions say, taken from the tables of commands and flags. */
#pragma once

#include "cli/flags.h"

/* What may be typed after a command, or before any. */
typedef struct {
    const char *name; /* empty before the command */
    const char *summary;
    GPtrArray *flags; /* of Flag, the global ones among them */
    char *formats;    /* the values of --format, with spaces between */
    char *words;      /* the values of the first argument, likewise */
    bool takes_files; /* as its other arguments */
} Scope;

typedef enum { TAKES_NONE, TAKES_TEXT, TAKES_FORMAT, TAKES_FILE, TAKES_FOLDER } FlagValue;

/* The scope before the command, and then that of each command. */
GPtrArray *scopes_list(void);
FlagValue flag_value(const Flag *flag);

/* Each prints the part of a template that comes from the tables. */
void describe_for_man(void);
void describe_for_bash(void);
void describe_for_zsh(void);
void describe_for_fish(void);
