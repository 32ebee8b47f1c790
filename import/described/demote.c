#include "import/described/demote.h"

#include "base/text.h"
#include "import/described/new_strings.h"
#include "import/described/places.h"

static bool is_xfail_of_same(const StringMeaning *meaning, const Entry *entry)
{
    if (!meaning->entry || meaning->status != STATUS_XFAIL)
        return false;
    g_autofree char *match = selector_describe(meaning->entry->match);
    g_autofree char *old_match = selector_describe(entry->match);
    return g_str_equal(match, old_match) && condition_equal(meaning->entry->when, entry->when);
}

static bool change_word(const Wording *wording, const ListedString *string, const Entry *entry,
                        Splices *splices)
{
    g_auto(StringFields) fields = {0};
    string_fields_read(wording->scan, string, &fields, NULL);
    g_autoptr(GPtrArray) words = wording_of_status(wording, STATUS_XFAIL);
    for (guint i = 0; fields.status_span.end > fields.status_span.start && i < words->len; i++) {
        g_autofree char *text =
            item_with(string->text, (Span){0, strlen(string->text)}, fields.status_span, words->pdata[i]);
        g_auto(StringMeaning) meaning = string_meaning_with(wording->scan, string, text);
        if (!is_xfail_of_same(&meaning, entry))
            continue;
        g_autofree char *literal = string->quote(splices->text, string, text);
        if (literal)
            splices_replace(splices, string->literal, literal);
        return literal != NULL;
    }
    return false;
}

/* Only a part that is written with `()`, or that has calls in this file, is known to be a call. */
static bool is_call(const ListScan *scan, const ListPart *part)
{
    for (guint i = 0; i < scan->sites->len; i++) {
        const Site *site = scan->sites->pdata[i];
        if (site->part == part && site->callee.end > site->callee.start)
            return true;
    }
    return g_str_has_suffix(part->place, "()");
}

static bool rename_call(const ListScan *scan, const ListedString *string, const Entry *entry,
                        Splices *splices)
{
    const Site *site = string->site;
    g_autofree char *callee = span_text(scan->text, site->callee);
    g_autofree char *own_name = site->part->place ? place_last_name(site->part) : NULL;
    /* An alternative of a regex shares its call with others. */
    if (string->is_alternative || g_strcmp0(callee, own_name) != 0)
        return false;
    for (guint i = 0; i < scan->parts->len; i++) {
        Site renamed = *site;
        renamed.part = scan->parts->pdata[i];
        ListedString moved = *string;
        moved.site = &renamed;
        g_auto(StringMeaning) meaning = string_meaning_with(scan, &moved, string->text);
        g_autofree char *name = place_last_name(renamed.part);
        if (is_xfail_of_same(&meaning, entry) && is_call(scan, renamed.part) && !strchr(name, '*')) {
            splices_replace(splices, site->callee, name);
            return true;
        }
    }
    return false;
}

static bool move_string(const ListScan *scan, const ListedString *string, const Entry *entry,
                        GHashTable *moved)
{
    g_autoptr(GPtrArray) sites = new_strings_find_sites(scan);
    for (guint i = 0; string->holder && i < sites->len; i++) {
        g_auto(StringMeaning) meaning = new_string_meaning(scan, sites->pdata[i], string->text);
        if (!is_xfail_of_same(&meaning, entry))
            continue;
        if (!g_hash_table_contains(moved, sites->pdata[i]))
            g_hash_table_insert(moved, sites->pdata[i], g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(moved, sites->pdata[i]), (ListedString *)string);
        holder_item(string->holder, string->index)->goes = true;
        return true;
    }
    return false;
}

void described_demote(const Wording *wording, const ListedString *string, Edit *change, GHashTable *moved,
                      Splices *splices)
{
    const ListScan *scan = wording->scan;
    if (!change_word(wording, string, change->entry, splices) &&
        !rename_call(scan, string, change->entry, splices) &&
        !move_string(scan, string, change->entry, moved))
        edit_refuse(change, "this list has no way to expect its tests to fail");
}

static const char *reason_of(const ListScan *scan, const ListedString *string)
{
    return text_or(string->value, holder_reason(string->holder, string->index, scan->text));
}

void described_write_demoted(const ListScan *scan, GHashTable *moved, Splices *splices)
{
    for (guint i = 0; i < scan->sites->len; i++) {
        const GPtrArray *strings = g_hash_table_lookup(moved, scan->sites->pdata[i]);
        if (!strings)
            continue;
        g_autoptr(GPtrArray) texts = g_ptr_array_new();
        g_autoptr(GPtrArray) reasons = g_ptr_array_new();
        const char *shared_reason = reason_of(scan, strings->pdata[0]);
        for (guint j = 0; j < strings->len; j++) {
            const char *reason = reason_of(scan, strings->pdata[j]);
            g_ptr_array_add(texts, (char *)((ListedString *)strings->pdata[j])->text);
            g_ptr_array_add(reasons, (char *)text_or(reason, "it was skipped"));
            if (g_strcmp0(reason, shared_reason) != 0)
                shared_reason = NULL;
        }
        new_strings_write(scan, scan->sites->pdata[i], texts, reasons, shared_reason, splices);
    }
}
