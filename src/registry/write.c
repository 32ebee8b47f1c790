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

void write_scalar(GString *out, const char *text)
{
    bool hides_hashes = strchr(text, '#') && log_guard_objects(text), needs_escapes = hides_hashes;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        needs_escapes |= !is_printable(g_utf8_get_char(at));
    const char *quote = needs_escapes ? "\"" : is_plain(text) ? "" : "'";
    g_string_append(out, quote);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (*at == *quote || (needs_escapes && *at == '\\'))
            g_string_append_c(out, needs_escapes ? '\\' : '\'');
        if (is_printable(character) && !(hides_hashes && character == '#'))
            g_string_append_unichar(out, character);
        else if (character == '\n')
            g_string_append(out, "\\n");
        else
            g_string_append_printf(out, character > 0xFFFF ? "\\U%08x" : "\\u%04x", character);
    }
    g_string_append(out, quote);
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
    g_auto(GStrv) parts = pattern->kind == PATTERN_GLOB ? g_strsplit(pattern->text, "*", -1)
                                                        : g_strdupv((char *[]){pattern->text, NULL});
    GString *regex = g_string_new(pattern->kind == PATTERN_CASELESS ? "(?i)^" : "(?s)^");
    for (char **part = parts; *part; part++) {
        g_autofree char *escaped = g_regex_escape_string(*part, -1);
        g_string_append_printf(regex, "%s%s", escaped, part[1] ? ".*" : "$");
    }
    return g_string_free(regex, FALSE);
}

static void write_pattern(GString *out, const char *key, const Pattern *pattern)
{
    g_autofree char *regex = needs_regex(key, pattern) ? as_regex(pattern) : NULL;
    const char *wrapper = pattern->regex || regex ? "{regex: "
                          : pattern->kind == PATTERN_EXACT && pattern_kind_of(pattern->text) != PATTERN_EXACT
                              ? "{exact: "
                              : "";
    g_string_append(out, wrapper);
    write_scalar(out, text_or(regex, pattern->text));
    g_string_append(out, *wrapper ? "}" : "");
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
    g_string_append(out, patterns->len > 1 ? "[" : "");
    for (guint i = 0; i < patterns->len; i++) {
        size_t start = g_string_append(out, i ? ", " : "")->len;
        write_pattern(out, key, patterns->pdata[i]);
        fold(out, start, i ? indent : NULL);
    }
    g_string_append(out, patterns->len > 1 ? "]" : "");
}

void write_selector(GString *out, const Selector *selector, const char *indent)
{
    for (guint i = 0; i < selector->clauses->len; i++) {
        write_scalar(g_string_append(out, i ? ", " : "{"), selector_at(selector, i)->key);
        write_patterns(g_string_append(out, ": "), selector_at(selector, i)->key,
                       selector_at(selector, i)->patterns, indent);
    }
    g_string_append_c(out, '}');
}

static GString *begin_field(GString *out, const char *indent, const char *key)
{
    g_string_append_printf(out, "%s%s%s%s: ", indent ? "\n" : ", ", text_or(indent, ""), indent ? "  " : "",
                           key);
    return out;
}

static void write_relax(GString *out, const Relaxation *relax, const char *indent)
{
    const char *const keys[] = {"rtol", "atol", "mismatch_fraction"};
    const double amounts[] = {relax->rtol, relax->atol, relax->mismatch_fraction};
    g_autoptr(GString) parts = g_string_new(relax->ignore_dtype ? ", dtype: false" : "");
    g_string_append(parts, relax->ignore_shape ? ", shape: false" : "");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (amounts[i] >= 0)
            g_string_append_printf(parts, ", %s: %.15g", keys[i], amounts[i]);
    if (parts->len)
        g_string_append_printf(begin_field(out, indent, "relax"), "{%s}", parts->str + strlen(", "));
}

void write_entry(GString *out, const Entry *entry, const char *indent)
{
    g_autofree char *deeper = indent ? g_strconcat(indent, "      ", NULL) : NULL;
    g_string_append_printf(out, "%s%sexpect: %s", text_or(indent, ""), indent ? "- " : "{",
                           expect_names[entry->expect]);
    write_selector(begin_field(out, indent, "match"), entry->match, deeper);
    for (guint i = 0; i < entry->excepts->len; i++) {
        size_t start = g_string_append(i ? out : begin_field(out, indent, "except"), i ? ", " : "[")->len;
        write_selector(out, entry->excepts->pdata[i], deeper);
        fold(out, start, i ? deeper : NULL);
    }
    g_string_append(out, entry->excepts->len ? "]" : "");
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

char *write_registry(const Registry *registry)
{
    GString *out = g_string_new("version: 1\n");
    const char *preset = g_array_index(registry->accounts, Account, 0).preset;
    g_autoptr(GPtrArray) ops = facet_rules_list_ops(registry->rules);
    if (preset)
        g_string_append_printf(out, "facets:\n  presets: [%s]\n", preset);
    for (guint i = 0; preset && i < ops->len; i++) {
        size_t start = g_string_append(out, i ? ", " : "  ops: [")->len;
        write_scalar(out, ops->pdata[i]);
        fold(out, start, i ? "    " : NULL);
    }
    g_string_append_printf(out, "%sentries:\n", preset && ops->len ? "]\n" : "");
    for (guint i = 0; i < registry->entries->len; i++)
        write_entry(out, registry->entries->pdata[i], "  ");
    return g_string_free(out, FALSE);
}
