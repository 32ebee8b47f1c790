#include "model/judge/lint.h"

#include "base/text.h"
#include "model/judge/absent_facets.h"
#include "model/match/shadow.h"

const char *const lint_names[] = {"duplicate", "shadowed", "regex-as-glob", "expired", "unknown-facet",
                                  "dead-name", NULL};

G_GNUC_PRINTF(4, 5)
static void report(GArray *flaws, LintKind kind, const Entry *entry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Flaw flaw = {.kind = kind, .entry = entry, .message = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(flaws, flaw);
}

/* `matcher` is NULL if only duplicates are wanted. */
static void find_repeats(const GPtrArray *entries, const Matcher *matcher, GArray *flaws)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        g_autofree char *effect = entry_effect_key(entry);
        g_autofree char *key = g_strconcat(text_or(entry->source.group, ""), "\n", effect, NULL);
        const Entry *other = g_hash_table_lookup(firsts, key);
        if (other) {
            report(flaws, LINT_DUPLICATE, entry, "it repeats %s:%u", other->source.file, other->source.line);
            continue;
        }
        g_hash_table_insert(firsts, g_steal_pointer(&key), (Entry *)entry);
        /* A mark's `match` may have more tests than the mark does. */
        other = matcher && !entry->mark ? shadow_find(matcher, entry) : NULL;
        if (other && !other->mark)
            report(flaws, LINT_SHADOWED, entry, "the %s at %s:%u covers all that it does",
                   expect_names[other->expect], other->source.file, other->source.line);
    }
}

/* The place of a `*` that repeats one letter, or NULL. */
static const char *find_lone_star(const char *regex)
{
    for (const char *at = regex; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '[' && strchr(at + 1, ']'))
            at = strchr(at + 1, ']');
        else if ((g_ascii_isalnum(*at) || *at == '_') && at[1] == '*')
            return at;
    }
    return NULL;
}

static bool looks_like_regex(const char *text)
{
    return *text == '^' || g_str_has_suffix(text, "$") || g_str_has_prefix(text, ".*") ||
           strstr(text, "_.*") || strstr(text, "\\d") || strstr(text, "\\w");
}

static void check_patterns(const Entry *entry, const Selector *selector, GArray *flaws)
{
    for (guint i = 0; i < selector->clauses->len; i++) {
        const GPtrArray *patterns = selector_at(selector, i)->patterns;
        for (guint j = 0; j < patterns->len; j++) {
            const Pattern *pattern = patterns->pdata[j];
            const char *star = pattern->kind == PATTERN_REGEX ? find_lone_star(pattern->text) : NULL;
            if (star)
                report(flaws, LINT_REGEX_AS_GLOB, entry,
                       "in the regex '%s', '%c*' is any number of '%c', even none; any text is '.*'",
                       pattern->text, *star, *star);
            else if (!entry->source.format &&
                     (pattern->kind == PATTERN_GLOB || pattern->kind == PATTERN_EXACT) &&
                     looks_like_regex(pattern->text))
                report(flaws, LINT_REGEX_AS_GLOB, entry,
                       "'%s' is read as plain text with * for a wildcard; a regex is written {regex: ...}",
                       pattern->text);
        }
    }
}

static void report_absent_facets(GArray *flaws, const GPtrArray *assessments)
{
    for (guint i = 0; i < assessments->len; i++) {
        const Assessment *assessment = assessments->pdata[i];
        report(flaws, LINT_UNKNOWN_FACET, assessment->entry, "no test has the facet '%s'",
               assessment->absent_key);
    }
}

static void check_facets(const Registry *registry, const History *history, const Lint *lint)
{
    g_autoptr(Judgement) judgement = judgement_new(registry, history);
    g_auto(AbsentFacets) absent = absent_facets_sort(judgement);
    report_absent_facets(lint->flaws, absent.mistaken);
    report_absent_facets(lint->unchecked, absent.waiting);
}

static void find_dead_names(const Registry *registry, const History *history, GArray *flaws)
{
    g_autoptr(Judgement) exemptions = judgement_of_exemptions(registry, history);
    for (guint i = 0; i < exemptions->assessments->len; i++) {
        const Assessment *assessment = judgement_at(exemptions, i);
        g_autofree char *name = entry_describe(assessment->entry);
        if (assessment->verdict == VERDICT_DEAD)
            report(flaws, LINT_DEAD_NAME, assessment->entry, "no test has %s; `unskip prune` removes it",
                   name);
    }
}

static void flaw_clear(void *flaw)
{
    g_free(((Flaw *)flaw)->message);
}

static int compare_places(const void *a, const void *b)
{
    const EntrySource *x = &((const Flaw *)a)->entry->source;
    const EntrySource *y = &((const Flaw *)b)->entry->source;
    if (x->file != y->file)
        return strcmp(x->file, y->file);
    return (int)x->line - (int)y->line;
}

static GArray *flaws_new(void)
{
    GArray *flaws = g_array_new(FALSE, FALSE, sizeof(Flaw));
    g_array_set_clear_func(flaws, flaw_clear);
    return flaws;
}

Lint lint_registry(const Registry *registry, const History *history, const char *today)
{
    GArray *flaws = flaws_new();
    Lint lint = {.flaws = flaws, .unchecked = flaws_new()};
    g_autoptr(Matcher) matcher = matcher_new(registry->entries, NULL);
    find_repeats(registry->entries, matcher, flaws);
    find_repeats(registry->exemptions, NULL, flaws);
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        check_patterns(entry, entry->match, flaws);
        for (guint j = 0; j < entry->excepts->len; j++)
            check_patterns(entry, entry->excepts->pdata[j], flaws);
        if (entry_has_expired(entry, today))
            report(flaws, LINT_EXPIRED, entry, "it expired on %s", entry->dates.expires);
    }
    if (history_run_count(history)) {
        check_facets(registry, history, &lint);
        find_dead_names(registry, history, flaws);
    }
    g_array_sort(lint.flaws, compare_places);
    g_array_sort(lint.unchecked, compare_places);
    return lint;
}

void lint_clear(Lint *lint)
{
    g_clear_pointer(&lint->flaws, g_array_unref);
    g_clear_pointer(&lint->unchecked, g_array_unref);
}
