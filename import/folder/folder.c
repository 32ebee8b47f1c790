#include "import/folder/folder.h"

#include "base/comment_text.h"
#include "base/folder_text.h"
#include "base/text.h"
#include "import/common/account.h"
#include "import/described/add.h"

#include <limits.h>

/* git keeps no empty folder, and a harness that lists a missing one fails. */
#define PLACEHOLDER ".gitkeep"

enum { MOST_REASON_CHARACTERS = 500 };

static bool is_hidden(const char *name)
{
    return *name == '.';
}

static bool is_printable(const char *name)
{
    if (!g_utf8_validate(name, -1, NULL))
        return false;
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        if (text_is_unprintable(g_utf8_get_char(at)))
            return false;
    return true;
}

static bool is_housekeeping(const char *name)
{
    static GRegex *usual;
    if (!usual)
        usual = g_regex_new("^(?:(?i:readme|licen[cs]e)|(?:CODE)?OWNERS|BUILD|Makefile|__init__\\.py)$"
                            "|\\.(?:md|rst|txt|bazel|orig|rej|bak)$|~$",
                            G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    return g_regex_match(usual, name, 0, NULL);
}

/* Why a member that is not hidden is no entry, or NULL. */
static const char *find_oddity(MemberKind kind, const char *name)
{
    if (kind == MEMBER_FOLDER)
        return "is a folder; include it by itself if it holds entries";
    if (kind == MEMBER_LINK)
        return "is a link; make it a file if it is an entry";
    if (kind == MEMBER_UNREADABLE)
        return "cannot be read as a text file";
    if (!is_printable(name))
        return "has a name that is not printable UTF-8";
    if (is_housekeeping(name))
        return "is not named like a test; move it, or start its name with a dot";
    return NULL;
}

/* A traceback names systems and devices by chance, so only the first line and comments count. */
static void read_notes(const char *text, const char *folder_name, EntryNotes *notes)
{
    g_auto(GStrv) lines = text_lines(text);
    for (char **line = lines; *line; line++) {
        bool is_comment = *g_strstrip(*line) == '#';
        const char *words = *line + strspn(*line, "# \t");
        if (*words && (is_comment || !notes->reason))
            comment_text_add(&notes->comments, words);
        if (*words && !notes->reason) {
            g_autofree char *valid = g_utf8_make_valid(words, -1);
            notes->reason = text_summary(valid, MOST_REASON_CHARACTERS);
        }
    }
    if (!notes->reason)
        notes->reason = g_strconcat("listed in ", folder_name, NULL);
}

static bool load_member(const Include *include, const ListScan *scan, const FolderMember *member,
                        Registry *registry, GError **error)
{
    g_autofree char *path = g_build_filename(include->path, member->name, NULL);
    const char *oddity = find_oddity(member->kind, member->name);
    if (oddity) {
        g_autoptr(GString) shown = g_string_new(NULL);
        text_append_printable(shown, path);
        import_pass_over(registry, shown->str, 1, "it %s", oddity);
        return true;
    }
    ListedString name = {
        .site = scan->sites->pdata[0], .text = member->name, .literal = member->line, .line = 1};
    g_auto(StringMeaning) meaning = {0};
    g_autoptr(GError) fault = NULL;
    FieldsOutcome outcome = string_meaning_read(scan, &name, &meaning, &fault);
    if (outcome == FIELDS_FAILED)
        return fail(error, "%s", fault->message);
    if (outcome == FIELDS_NOT_UNDERSTOOD)
        import_pass_over(registry, path, 1, "%s", fault->message);
    else if (meaning.status >= STATUS_NONE)
        import_open_account(registry)->idle++;
    if (outcome == FIELDS_NOT_UNDERSTOOD || meaning.status >= STATUS_NONE)
        return true;
    meaning.entry->source.folder = meaning.entry->source.file;
    meaning.entry->source.file = g_intern_string(path);
    g_autofree char *folder_name = g_path_get_basename(include->path);
    read_notes(member->text, folder_name, &meaning.entry->notes);
    return import_add_entry(include, registry, g_steal_pointer(&meaning.entry), error);
}

/* It has one site, and no strings yet. */
static ListScan *start_scan(const char *path, const char *text, const Description *description)
{
    ListScan *scan = list_scan_new(path, text, description);
    list_scan_add_site(scan, description->parts->pdata[0]);
    return scan;
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_autoptr(GArray) members = folder_members_parse(text);
    g_autoptr(ListScan) scan = start_scan(include->path, text, include->description);
    for (guint i = 0; i < members->len; i++) {
        const FolderMember *member = folder_member_at(members, i);
        if (!is_hidden(member->name) && !load_member(include, scan, member, registry, error))
            return false;
    }
    return true;
}

/* Other hidden files and stray ones, such as an editor leaves, are seldom in git. */
static bool keeps_folder(const FolderMember *member)
{
    static const char *const placeholders[] = {PLACEHOLDER, ".keep", ".gitignore", NULL};
    if (is_hidden(member->name))
        return g_strv_contains(placeholders, member->name);
    return !find_oddity(member->kind, member->name);
}

static bool deletes_entry(Edit *change)
{
    if (change->kind == EDIT_DEMOTE)
        edit_refuse(change, "the whole folder is skipped: move the file to a folder of expected failures");
    else if (change->kind == EDIT_NARROW && (change->narrowing.kept->len || change->narrowing.spares_unseen))
        edit_refuse(change, "a file's name cannot leave out some of its tests");
    return !change->refusal;
}

static bool edit(G_GNUC_UNUSED const char *path, const GPtrArray *edits, Splices *splices,
                 G_GNUC_UNUSED GError **error)
{
    g_autoptr(GHashTable) deleted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < edits->len; i++) {
        Edit *change = edits->pdata[i];
        if (deletes_entry(change))
            g_hash_table_add(deleted, GSIZE_TO_POINTER(change->entry->source.offset));
    }
    g_autoptr(GArray) members = folder_members_parse(splices->text);
    bool is_kept = false;
    for (guint i = 0; i < members->len; i++) {
        const FolderMember *member = folder_member_at(members, i);
        if (g_hash_table_contains(deleted, GSIZE_TO_POINTER(member->line.start)))
            splices_delete(splices, member->line);
        else
            is_kept |= keeps_folder(member);
    }
    if (!is_kept) {
        g_autofree char *line = folder_text_line(PLACEHOLDER, "");
        splices_insert(splices, strlen(splices->text), line);
    }
    return true;
}

static bool can_be_entry_name(const char *name)
{
    return *name && strlen(name) <= NAME_MAX && !strchr(name, '/') && !is_hidden(name) &&
           !find_oddity(MEMBER_FILE, name);
}

/* One name tells the style as well as all do. */
static void add_model_name(ListScan *scan, const GArray *members)
{
    for (guint i = 0; i < members->len && !scan->strings->len; i++) {
        const FolderMember *member = folder_member_at(members, i);
        if (!is_hidden(member->name) && !find_oddity(member->kind, member->name))
            list_scan_add_string(scan, scan->sites->pdata[0], (ListedString){.text = member->name});
    }
    if (!scan->strings->len)
        list_scan_add_string(scan, scan->sites->pdata[0], (ListedString){.text = "Suite.name"});
}

static bool add(ListAddition *addition, Splices *splices, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GArray) members = folder_members_parse(splices->text);
    g_autoptr(GHashTable) present = folder_members_index(members);
    g_autoptr(ListScan) scan = start_scan(addition->path, splices->text, addition->description);
    add_model_name(scan, members);
    g_auto(Wording) wording = wording_of(scan, addition);
    const Site *site = scan->sites->pdata[0];
    g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *reason = text_on_one_line(addition->reason);
    g_autofree char *text = g_strconcat(reason, "\n", NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < addition->tests->len; i++) {
        FailedTest *test = addition->tests->pdata[i];
        g_auto(StringMeaning) meaning = {0};
        g_autofree char *name = described_string_for(&wording, site, test, &meaning);
        if (test->crashes && site->part->status != STATUS_SKIP) {
            failed_test_refuse(test, "it takes its runner down, and this folder's tests still run; choose a "
                                     "list of skips with --into");
        } else if (!name || !can_be_entry_name(name)) {
            failed_test_refuse(
                test, "no file of the folder can have this name; add it to the registry with --into %s",
                addition->registry_path);
        } else if (g_hash_table_contains(present, name)) {
            failed_test_refuse(test, "the folder already has '%s', which does not excuse this failure", name);
        } else if (g_hash_table_add(added, g_strdup(name))) {
            g_autofree char *line = folder_text_line(name, text);
            g_string_append(lines, line);
        }
    }
    splices_insert(splices, strlen(splices->text), lines->str);
    return true;
}

const ListFormat format_folder = {
    .name = "folder",
    .is_folder = true,
    .serves_many_files = true,
    .load = load,
    .edit = edit,
    .add = add,
};
