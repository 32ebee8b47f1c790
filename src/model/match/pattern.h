/* One way that a facet's value, or a failure text, can match. */
#pragma once

#include "model/match/bounded_regex.h"
#include "model/match/outline.h"
#include "model/match/version.h"

typedef enum {
    PATTERN_EXACT,
    PATTERN_CASELESS, /* exact, but for ASCII letter case */
    PATTERN_SUBSTRING,
    PATTERN_GLOB,
    PATTERN_RANGE,
    PATTERN_REGEX,
} PatternKind;

typedef struct {
    PatternKind kind;
    char *text;     /* as written */
    char *composed; /* see normal_form_composed() */
    bool may_vary;  /* see normal_form_may_vary() */
    GArray *range;

    /* Only for a regex. */
    GRegex *regex;
    RegexOutline outline;
    bool backtracks_much; /* set even through a const pointer */
    const char *file;     /* interned: where its entry is written, or NULL */
    unsigned line;
} Pattern;

/* What a bare value in a registry means: a range, a glob or exact text. */
PatternKind pattern_kind_of(const char *text);
/* Only a range or a regex can fail. */
Pattern *pattern_new(PatternKind kind, const char *text, GError **error);
Pattern *pattern_copy(const Pattern *pattern);
void pattern_free(Pattern *pattern);
/* Unknown if a range met a value that cannot be ordered, or once any regex has given up (regex_overrun.h). */
Truth pattern_matches(const Pattern *pattern, const char *key, const char *value);
/* The text that every matching value starts with, once it is composed or simplified; may be empty. */
char *pattern_prefix(const Pattern *pattern, const char *key);
/* The ways, as in outline.h, of which such a value fits one. */
char **pattern_outline(const Pattern *pattern, const char *key);

/* Whether it matches just its own text, byte for byte. */
static inline bool pattern_is_plain(const Pattern *pattern)
{
    return pattern->kind == PATTERN_EXACT && !pattern->may_vary;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)
