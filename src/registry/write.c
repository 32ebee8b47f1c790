#include "registry/write.h"

#include "base/log_guard.h"
#include "base/splice.h"
#include "base/text.h"

enum { LINE_WIDTH = 110 };

static bool is_printable(gunichar character)
{
    return g_unichar_isprint(character) && character != 0x2028 && character != 0x2029;
}

static bool is_plain(const char *text)
{
    static const char *const constants[] = {"true", "false", "null", "yes", "no",
                                            "on",   "off",   "y",    "n",   NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    if (g_ascii_isdigit(*text))
        return !text[strspn(text, G_CSET_DIGITS)] && (*text != '0' || !text[1]);
    return (g_ascii_isalpha(*text) || *text == '_') &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./()=<>*;' ")] &&
           !g_str_has_suffix(text, " ") && !g_strv_contains(constants, lower);
}

static bool needs_escapes(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!is_printable(g_utf8_get_char(at)))
            return true;
    return false;
}

static bool must_hide_hashes(const char *text)
{
    return strchr(text, '#') && log_guard_objects(text);
}

static void write_double_quoted(GString *out, const char *text)
{
    bool hides_hashes = must_hide_hashes(text);
    g_string_append_c(out, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(out, '\\');
        if (is_printable(character) && !(hides_hashes && character == '#'))
            g_string_append_unichar(out, character);
        else if (character == '\n')
            g_string_append(out, "\\n");
        else if (character > 0xFFFF)
            g_string_append_printf(out, "\\U%08x", character);
        else
            g_string_append_printf(out, "\\u%04x", character);
    }
    g_string_append_c(out, '"');
}

static void write_single_quoted(GString *out, const char *text)
{
    g_string_append_c(out, '\'');
    for (const char *at = text; *at; at++) {
        if (*at == '\'')
            g_string_append_c(out, '\'');
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, '\'');
}

void write_scalar(GString *out, const char *text)
{
    if (needs_escapes(text) || must_hide_hashes(text))
        write_double_quoted(out, text);
    else if (is_plain(text))
        g_string_append(out, text);
    else
        write_single_quoted(out, text);
}

/* YAML has no caseless text, takes a glob that starts with `<` for a range, and rewords a test that looks
 * like a node id or a lit name. */
static bool needs_regex(const char *key, const Pattern *pattern)
{
    if (pattern->kind != PATTERN_EXACT && pattern->kind != PATTERN_GLOB)
        return pattern->kind == PATTERN_CASELESS;
    g_autofree char *id = g_str_equal(key, "test") ? test_id_parse(pattern->text) : NULL;
    return (id && !g_str_equal(id, pattern->text)) ||
           (pattern->kind == PATTERN_GLOB && range_is_meant(pattern->text));
}

static char *as_regex(const Pattern *pattern)
{
    g_autofree char *escaped = g_regex_escape_string(pattern->text, -1);
    if (pattern->kind == PATTERN_CASELESS)
        return g_strconcat("(?i)^", escaped, "$", NULL);
    if (pattern->kind == PATTERN_EXACT)
        return g_strconcat("(?s)^", escaped, "$", NULL);
    /* Each star has been escaped, so a backslash before one is never the glob's own. */
    GString *regex = g_string_new(NULL);
    g_string_printf(regex, "(?s)^%s$", escaped);
    g_string_replace(regex, "\\*", ".*", 0);
    return g_string_free(regex, FALSE);
}

static void write_wrapped(GString *out, const char *wrapper, const char *text)
{
    g_string_append_printf(out, "{%s: ", wrapper);
    write_scalar(out, text);
    g_string_append_c(out, '}');
}

static void write_pattern(GString *out, const char *key, const Pattern *pattern)
{
    if (needs_regex(key, pattern)) {
        g_autofree char *regex = as_regex(pattern);
        write_wrapped(out, "regex", regex);
    } else if (pattern->regex) {
        write_wrapped(out, "regex", pattern->text);
    } else if (pattern->kind == PATTERN_EXACT && pattern_kind_of(pattern->text) != PATTERN_EXACT) {
        write_wrapped(out, "exact", pattern->text);
    } else {
        write_scalar(out, pattern->text);
    }
}

/* Breaks the line at the space before `start`, if what follows has made it too long. */
static void fold(GString *out, size_t start, const char *indent)
{
    if (!indent || out->len - span_line(out->str, start).start <= LINE_WIDTH)
        return;
    out->str[start - 1] = '\n';
    g_string_insert(out, (gssize)start, indent);
}

void write_patterns(GString *out, const char *key, const GPtrArray *patterns, const char *indent)
{
    if (patterns->len == 1) {
        write_pattern(out, key, patterns->pdata[0]);
        return;
    }
    g_string_append_c(out, '[');
    for (guint i = 0; i < patterns->len; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        size_t start = out->len;
        write_pattern(out, key, patterns->pdata[i]);
        if (i > 0)
            fold(out, start, indent);
    }
    g_string_append_c(out, ']');
}

void write_selector(GString *out, const Selector *selector, const char *indent)
{
    g_string_append_c(out, '{');
    for (guint i = 0; i < selector->clauses->len; i++) {
        const Clause *clause = selector_at(selector, i);
        if (i > 0)
            g_string_append(out, ", ");
        write_scalar(out, clause->key);
        g_string_append(out, ": ");
        write_patterns(out, clause->key, clause->patterns, indent);
    }
    g_string_append_c(out, '}');
}

static void write_selectors(GString *out, const GPtrArray *selectors, const char *indent)
{
    g_string_append_c(out, '[');
    for (guint i = 0; i < selectors->len; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        size_t start = out->len;
        write_selector(out, selectors->pdata[i], indent);
        if (i > 0)
            fold(out, start, indent);
    }
    g_string_append_c(out, ']');
}

static GString *begin_field(GString *out, const char *indent, const char *key)
{
    if (indent)
        g_string_append_printf(out, "\n%s  %s: ", indent, key);
    else
        g_string_append_printf(out, ", %s: ", key);
    return out;
}

static void write_relax(GString *out, const Relaxation *relax, const char *indent)
{
    const char *const keys[] = {"rtol", "atol", "mismatch_fraction"};
    const double amounts[] = {relax->rtol, relax->atol, relax->mismatch_fraction};
    g_autoptr(GString) parts = g_string_new(NULL);
    if (relax->ignore_dtype)
        g_string_append(parts, ", dtype: false");
    if (relax->ignore_shape)
        g_string_append(parts, ", shape: false");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (amounts[i] >= 0)
            g_string_append_printf(parts, ", %s: %.15g", keys[i], amounts[i]);
    if (parts->len)
        g_string_append_printf(begin_field(out, indent, "relax"), "{%s}", parts->str + strlen(", "));
}

void write_entry(GString *out, const Entry *entry, const char *indent)
{
    g_autofree char *deeper = indent ? g_strconcat(indent, "      ", NULL) : NULL;
    if (indent)
        g_string_append_printf(out, "%s- ", indent);
    else
        g_string_append_c(out, '{');
    g_string_append_printf(out, "expect: %s", expect_names[entry->expect]);
    write_selector(begin_field(out, indent, "match"), entry->match, deeper);
    if (entry->excepts->len > 0)
        write_selectors(begin_field(out, indent, "except"), entry->excepts, deeper);
    if (entry->when)
        write_scalar(begin_field(out, indent, "when"), entry->when_text);
    if (entry->fails_with->len)
        write_patterns(begin_field(out, indent, "fails_with"), "", entry->fails_with, deeper);
    write_relax(out, &entry->relax, indent);
    g_autofree char *reason = g_strstrip(g_strdup(text_or(entry->notes.reason, "")));
    write_scalar(begin_field(out, indent, "reason"), text_or(reason, "no reason was given"));
    if (entry->notes.issue)
        write_scalar(begin_field(out, indent, "issue"), entry->notes.issue);
    if (entry->notes.owner)
        write_scalar(begin_field(out, indent, "owner"), entry->notes.owner);
    if (entry->dates.added)
        g_string_append(begin_field(out, indent, "added"), entry->dates.added);
    if (entry->in_part)
        g_string_append(begin_field(out, indent, "in_part"), "true");
    if (entry->by_design)
        g_string_append(begin_field(out, indent, "by_design"), "true");
    g_string_append_c(out, indent ? '\n' : '}');
}

static void write_ops(GString *out, const FacetRules *rules)
{
    g_autoptr(GPtrArray) ops = facet_rules_list_ops(rules);
    if (ops->len == 0)
        return;
    g_string_append(out, "  ops: [");
    write_scalar(out, ops->pdata[0]);
    for (guint i = 1; i < ops->len; i++) {
        g_string_append(out, ", ");
        size_t start = out->len;
        write_scalar(out, ops->pdata[i]);
        fold(out, start, "    ");
    }
    g_string_append(out, "]\n");
}

char *write_registry(const Registry *registry)
{
    GString *out = g_string_new("version: 1\n");
    const char *preset = g_array_index(registry->accounts, Account, 0).preset;
    if (preset) {
        g_string_append_printf(out, "facets:\n  presets: [%s]\n", preset);
        write_ops(out, registry->rules);
    }
    g_string_append(out, "entries:\n");
    for (guint i = 0; i < registry->entries->len; i++)
        write_entry(out, registry->entries->pdata[i], "  ");
    return g_string_free(out, FALSE);
}
