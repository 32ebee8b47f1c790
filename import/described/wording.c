#include "import/described/wording.h"

#include "base/text.h"
#include "import/described/fields.h"
#include "model/match/bounded_regex.h"
#include "model/match/test_forms.h"

Wording wording_of(const ListScan *scan, const ListAddition *addition)
{
    Wording wording = {
        .scan = scan,
        .addition = addition,
        .tests = g_ptr_array_new_with_free_func(g_free),
        .status_words = g_ptr_array_new_with_free_func(g_free),
    };
    for (guint i = 0; i < scan->strings->len; i++) {
        const ListedString *string = list_scan_string(scan, i);
        g_auto(StringFields) fields = {0};
        if (string_fields_read(scan, string, &fields, NULL) != FIELDS_READ)
            continue;
        if (string_fields_test(&fields, string))
            g_ptr_array_add(wording.tests, g_strdup(string_fields_test(&fields, string)));
        if (fields.status_span.end > fields.status_span.start)
            texts_add_once(wording.status_words, span_text(string->text, fields.status_span));
    }
    wording.spellings = line_spellings_of(wording.tests);
    return wording;
}

void wording_clear(Wording *wording)
{
    g_clear_pointer(&wording->tests, g_ptr_array_unref);
    g_clear_pointer(&wording->status_words, g_ptr_array_unref);
}

static const char *class_of(const Test *test)
{
    const char *dot = strrchr(test->suite, '.');
    return dot ? dot + 1 : test->suite;
}

static char *spell_node_id(const Wording *wording, const ListPart *part, const Test *test)
{
    bool needs_start = part->matches != MATCHES_SUBSTRING && part->matches != MATCHES_SUFFIX;
    if (!needs_start && !wording->spellings.node_id && g_ascii_isupper(*class_of(test)))
        return g_strconcat(class_of(test), "::", test->name, NULL);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_ptr_array_add(none, "");
    const GPtrArray *names = wording->tests->len ? wording->tests : none;
    return line_spell(test, (LineSpellings){.node_id = true}, names, wording->addition);
}

/* Results may lack a module's first packages, so another entry of that module has the better name. */
static char *spell_in_module(const Wording *wording, const Test *test)
{
    g_autofree char *module = g_strdup(test->suite);
    for (char *dot; (dot = strrchr(module, '.')) && g_ascii_isupper(dot[1]);)
        *dot = '\0';
    g_autofree char *inside = g_strconcat(".", module, "::", NULL);
    for (guint i = 0; i < wording->tests->len; i++) {
        const char *other = wording->tests->pdata[i];
        const char *found = strstr(other, inside);
        if (found)
            return g_strdup_printf("%.*s%s%s", (int)(found - other), other, inside, test->name);
    }
    return g_strconcat(module, "::", test->name, NULL);
}

/* Short ones, such as a device, are those that many tests share. */
static char *longest_parameter(const Test *test)
{
    g_autoptr(GPtrArray) runs = test_forms(FORM_PARAMETER, test->id);
    const char *longest = NULL;
    for (guint i = 0; i < runs->len; i++)
        if (!strchr(runs->pdata[i], '-') && (!longest || strlen(runs->pdata[i]) > strlen(longest)))
            longest = runs->pdata[i];
    return g_strdup(longest);
}

static char *spell_like_others(const Wording *wording, const ListPart *part, const Test *test)
{
    if (part->matches == MATCHES_EXACT)
        return line_spell(test, wording->spellings, wording->tests, wording->addition);
    if (wording->spellings.node_id || wording->spellings.identity)
        return spell_node_id(wording, part, test);
    return g_strdup(test->name);
}

char *wording_of_test(const Wording *wording, const ListPart *part, Against against, const Test *test)
{
    if (!*test->suite && against != AGAINST_PARAMETER)
        return g_strdup(test->name);
    switch (against) {
    case AGAINST_ANY: return spell_like_others(wording, part, test);
    case AGAINST_NODE_ID: return spell_node_id(wording, part, test);
    case AGAINST_METHOD: return g_strconcat(class_of(test), ".", test->name, NULL);
    case AGAINST_MODULE: return spell_in_module(wording, test);
    case AGAINST_DOTTED: return g_strconcat(test->suite, ".", test->name, NULL);
    case AGAINST_PARAMETER: return longest_parameter(test);
    default: return g_strdup(test->name);
    }
}

char *wording_as_pattern(const ListPart *part, const char *text)
{
    if (matching_is_glob(part->matches)) {
        GString *glob = g_string_new(text);
        g_string_replace(glob, "*", "\\*", 0);
        return g_string_free(glob, FALSE);
    }
    if (!matching_is_regex(part->matches))
        return g_strdup(text);
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    return g_strconcat(part->matches == MATCHES_REGEX ? "^" : "", escaped,
                       part->matches == MATCHES_REGEX_WHOLE ? "" : "$", NULL);
}

GPtrArray *wording_of_status(const Wording *wording, ListStatus status)
{
    static const char *const usual[] = {"XFAIL",   "xfail", "Fail", "FAIL", "fail",
                                        "Failure", "SKIP",  "skip", "Skip"};
    const Description *description = wording->scan->description;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < description->statuses->len; i++)
        g_ptr_array_add(all, (char *)g_array_index(description->statuses, StatusWord, i).word);
    g_ptr_array_extend(all, wording->status_words, NULL, NULL);
    /* A word that the list does not have is only a guess, so it must be one that the pattern spells out. */
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        for (guint j = 0; j < wording->scan->parts->len; j++) {
            const ListPart *part = wording->scan->parts->pdata[j];
            if (part->pattern && strstr(regex_text(part->pattern), usual[i]))
                g_ptr_array_add(all, (char *)usual[i]);
        }
    }
    GPtrArray *words = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        ListStatus own;
        if (status_of_word(description, all->pdata[i], &own) && own == status)
            g_ptr_array_add(words, all->pdata[i]);
    }
    return words;
}
