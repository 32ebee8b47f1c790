#include "import/described/load.h"

#include "base/comment_text.h"
#include "base/text.h"
#include "import/common/account.h"
#include "import/described/longest_wins.h"
#include "import/described/test_selector.h"
#include "import/described/unclaimed.h"

static void meaning_clear(void *meaning)
{
    string_meaning_clear(meaning);
}

static GArray *read_meanings(ListScan *scan, GError **error)
{
    g_autoptr(GArray) meanings = g_array_sized_new(FALSE, TRUE, sizeof(StringMeaning), scan->strings->len);
    g_array_set_clear_func(meanings, meaning_clear);
    g_array_set_size(meanings, scan->strings->len);
    for (guint i = 0; i < scan->strings->len; i++) {
        const ListedString *string = list_scan_string(scan, i);
        StringMeaning *meaning = &g_array_index(meanings, StringMeaning, i);
        g_autoptr(GError) fault = NULL;
        FieldsOutcome outcome = string_meaning_read(scan, string, meaning, &fault);
        if (outcome == FIELDS_FAILED) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
        if (outcome == FIELDS_NOT_UNDERSTOOD) {
            list_scan_pass_over(scan, string->line, "%s", fault->message)->part = string->site->part;
            string_meaning_clear(meaning);
        }
    }
    return g_steal_pointer(&meanings);
}

static char *name_place(const ListScan *scan, const Site *site)
{
    const char *variable = facets_get(site->sources, FROM_VARIABLE);
    g_autofree char *file_name = variable ? NULL : g_path_get_basename(scan->path);
    return g_strconcat("listed in ", text_or(variable, file_name), NULL);
}

static void add_notes(const ListScan *scan, const ListedString *string, EntryNotes *notes)
{
    const Site *site = string->site;
    const char *reason = NULL;
    if (string->holder) {
        reason = holder_reason(string->holder, string->index, scan->text);
        holder_add_comments(string->holder, string->index, scan->text, &notes->comments);
    }
    comment_text_add(&notes->comments, site->comments);
    if (string->value && !list_part_takes(site->part, FROM_VALUE))
        reason = text_or(string->value, reason);
    if (!notes->reason)
        notes->reason = reason ? g_strdup(reason) : name_place(scan, site);
}

static Entry *start_allow_list(const ListScan *scan, const StringMeaning *first)
{
    Entry *entry = entry_new(EXPECT_SKIP, scan->path, first->entry->source.line);
    entry->source.offset = first->entry->source.offset;
    entry->source.description = description_ref(scan->description);
    entry->by_design = true;
    entry->is_allow_list = true;
    entry->why_never_dead = "it stands for an allow-list";
    entry->notes.reason = g_strdup("it is not in the allow-list");
    const char *file = facets_get(first->fields.values, "file");
    const Clause *config = selector_clause(first->entry->match, "config");
    selector_add(entry->match, "name", PATTERN_GLOB, "*", NULL);
    if (file)
        select_file(entry->match, file);
    if (config)
        selector_add_clause(entry->match, config);
    return entry;
}

static bool may_allow_more(const ListScan *scan)
{
    for (guint i = 0; i < scan->unread->len; i++) {
        const ListPart *part = g_array_index(scan->unread, Unread, i).part;
        if (!part || part->status == STATUS_ALLOW)
            return true;
    }
    return false;
}

/* One entry skips every test that no string of the allow-list names. NULL if the list has no such strings. */
static Entry *make_allow_list(const ListScan *scan, const GArray *meanings)
{
    Entry *entry = NULL;
    const Entry *first = NULL;
    bool is_sure = !may_allow_more(scan);
    for (guint i = 0; i < meanings->len; i++) {
        StringMeaning *meaning = &g_array_index(meanings, StringMeaning, i);
        if (!meaning->entry || meaning->status != STATUS_ALLOW)
            continue;
        if (!entry) {
            entry = start_allow_list(scan, meaning);
            first = meaning->entry;
        }
        is_sure &= condition_equal(first->when, meaning->entry->when);
        g_ptr_array_add(entry->excepts, meaning->entry->match);
        meaning->entry->match = selector_new();
    }
    if (entry) {
        Condition *when =
            is_sure ? condition_copy(first->when) : condition_unknown("parts of the allow-list");
        import_set_when(entry, when, NULL);
    }
    return entry;
}

bool described_add_entries(const Include *include, ListScan *scan, Registry *registry, GError **error)
{
    g_autoptr(GArray) meanings = read_meanings(scan, error);
    if (!meanings)
        return false;
    if (scan->description->longest_wins)
        longest_wins_apply(scan, meanings);
    Account *account = import_open_account(registry);
    Entry *allow_list = make_allow_list(scan, meanings);
    if (allow_list && !import_add_entry(include, registry, allow_list, error))
        return false;
    for (guint i = 0; i < meanings->len; i++) {
        StringMeaning *meaning = &g_array_index(meanings, StringMeaning, i);
        if (!meaning->entry)
            continue;
        account->idle += meaning->status == STATUS_NONE;
        account->exemptions += meaning->status == STATUS_ALLOW;
        if (meaning->status >= STATUS_NONE)
            continue;
        add_notes(scan, list_scan_string(scan, i), &meaning->entry->notes);
        if (!import_add_entry(include, registry, g_steal_pointer(&meaning->entry), error))
            return false;
    }
    for (guint i = 0; i < scan->warnings->len; i++)
        registry_warn(registry, scan->description->file, scan->description->line, "%s",
                      (char *)scan->warnings->pdata[i]);
    unclaimed_note(scan, registry);
    return true;
}
