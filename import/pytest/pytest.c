#include "import/pytest/pytest.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "import/common/account.h"
#include "import/common/formula.h"
#include "import/pytest/called_tests.h"
#include "import/pytest/edit.h"
#include "import/pytest/link.h"
#include "import/pytest/meaning.h"
#include "import/pytest/root_folder.h"

#define STATE_KEY "pytest"

enum { KEY_LENGTH = 16, ID_KEY_LENGTH = 6, ID_NAME_LENGTH = 36 };

/* What is kept from file to file. */
typedef struct {
    Linker *linker;
    RootFinder *roots;
    char *registry_folder;
    GHashTable *importers; /* a module's last name -> the one file that imports it, or "" for several */
    GHashTable *callers;   /* the same for a test that is called, named as in called_tests.h */
    GHashTable *reaching_callers; /* an Entry that would mask the callers of its test -> the test's name */
} MarkLoading;

typedef struct {
    const Include *include;
    MarkLoading *loading;
    char *name_in_registry;
    char *name_in_root; /* as in a node id */
    bool is_strict;
    GHashTable *key_uses;
} MarkedFile;

static void loading_free(void *data)
{
    MarkLoading *loading = data;
    linker_free(loading->linker);
    root_finder_free(loading->roots);
    g_free(loading->registry_folder);
    g_hash_table_unref(loading->importers);
    g_hash_table_unref(loading->callers);
    g_hash_table_unref(loading->reaching_callers);
    g_free(loading);
}

static MarkLoading *loading_of(Registry *registry, Sources *sources)
{
    MarkLoading *loading = g_datalist_get_data(&registry->importer_state, STATE_KEY);
    if (loading)
        return loading;
    g_autofree char *folder = g_path_get_dirname(registry->files->len ? registry->files->pdata[0] : ".");
    loading = g_new(MarkLoading, 1);
    loading->registry_folder = g_canonicalize_filename(folder, NULL);
    loading->linker = linker_new(sources);
    loading->roots = root_finder_new(sources, loading->registry_folder);
    loading->importers = g_hash_table_new(g_str_hash, g_str_equal);
    loading->callers = g_hash_table_new(g_str_hash, g_str_equal);
    loading->reaching_callers = g_hash_table_new(NULL, NULL);
    g_datalist_set_data_full(&registry->importer_state, STATE_KEY, loading, loading_free);
    return loading;
}

static char *name_from(const char *folder, const char *absolute)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    bool is_under = strncmp(absolute, folder, length) == 0 && absolute[length] == '/';
    return g_utf8_make_valid(is_under ? absolute + length + 1 : absolute, -1);
}

static char *make_key(const MarkedFile *file, const MarkUse *use, const Entry *entry)
{
    g_autoptr(Hasher) hasher = hasher_new();
    const char *const fields[] = {
        file->name_in_registry, file->include->config,      use->classes, use->function, use->identity,
        entry->when_text,       expect_names[entry->expect]};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        hasher_add_field(hasher, fields[i]);
    hasher_add(hasher, &(guint8){(guint8)use->form}, 1);
    char *key = g_strndup(hasher_digest(hasher).hex, KEY_LENGTH);
    /* Marks that are alike in all that are told apart by their order. */
    while (g_hash_table_contains(file->key_uses, key)) {
        hasher_add_field(hasher, "next");
        g_strlcpy(key, hasher_digest(hasher).hex, KEY_LENGTH + 1);
    }
    g_hash_table_add(file->key_uses, g_strdup(key));
    return key;
}

static char *make_id(const Registry *registry, const MarkUse *use, const SourceMark *mark)
{
    const char *name = text_or(use->function, text_or(use->classes, mark->module));
    if (g_str_has_prefix(name, "test_"))
        name += strlen("test_");
    g_autofree char *slug =
        g_strcanon(g_strndup(name, ID_NAME_LENGTH), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    char *id = g_strdup_printf("%s-%.*s", slug, ID_KEY_LENGTH, mark->key);
    if (!g_hash_table_contains(registry->by_id, id))
        return id;
    g_free(id);
    return g_strdup_printf("%s-%s-%u", slug, mark->key, registry->entries->len);
}

/* What the text shows. Collection may add the tests of subclasses, and takes the place of this for a
 * parameter set. */
static void guess_tests(const MarkedFile *file, const MarkUse *use, Selector *match)
{
    g_autofree char *member = g_strconcat(file->name_in_root, "::member", NULL);
    g_auto(TestName) module = test_name_from_node_id(member);
    g_autofree char *raw = g_strconcat(module.suite, *use->classes ? "." : "", use->classes, NULL);
    g_autofree char *suite = g_utf8_make_valid(raw, -1);
    /* A parameter set outside any function may be meant for any test, so none is guessed. */
    bool is_adrift = use->form == MARK_ON_PARAMETERS && !*use->function;
    g_autofree char *function = g_utf8_make_valid(is_adrift ? "(a parameter set)" : use->function, -1);
    g_autofree char *own = g_strconcat(suite, "::", text_or(function, "*"), NULL);
    g_autofree char *more = *function ? g_strconcat(own, "[*]", NULL) : g_strconcat(suite, ".*", NULL);
    selector_add(match, "test", *function ? PATTERN_EXACT : PATTERN_GLOB, own, NULL);
    selector_add(match, "test", PATTERN_GLOB, more, NULL);
}

static char *module_name_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!g_str_equal(name, "__init__.py"))
        return g_strndup(name, strcspn(name, "."));
    g_autofree char *folder = g_path_get_dirname(path);
    return g_path_get_basename(folder);
}

static SourceMark *make_mark(const MarkedFile *file, const MarkUse *use, const Entry *entry)
{
    SourceMark *mark = source_mark_new();
    mark->key = make_key(file, use, entry);
    mark->form = use->form;
    mark->span = use->span;
    mark->function_line = use->function_line;
    mark->function_digest = g_strdup(use->function_digest);
    mark->module = module_name_of(file->name_in_registry);
    mark->is_in_class = *use->classes;
    mark->is_traceable = use->is_traceable;
    return mark;
}

static void describe_entry(Entry *entry, const MarkUse *use, const MaskMeaning *meaning)
{
    const char *own = text_or(use->comments, "");
    const char *inherited = text_or(meaning->comments, "");
    if (*own || *inherited)
        entry->notes.comments = g_strconcat(own, *own && *inherited ? "\n" : "", inherited, NULL);
    if (!text_is_empty(meaning->reason))
        entry->notes.reason = g_strdup(meaning->reason);
    else if (entry->notes.comments)
        entry->notes.reason = g_strdelimit(g_strdup(entry->notes.comments), "\n", ' ');
    else
        entry->notes.reason = g_strdup("the mark gives no reason");
}

static void set_condition(Entry *entry, const MarkUse *use, const MaskMeaning *meaning)
{
    Condition *both =
        formula_and(meaning_parse_condition(use->guard), meaning_parse_condition(meaning->when));
    g_autofree char *raw = meaning_print_condition(both);
    g_autofree char *text = raw ? g_utf8_make_valid(raw, -1) : NULL;
    if (text)
        import_set_when(entry, meaning_parse_condition(text), NULL);
}

static bool load_use(const MarkedFile *file, const MarkUse *use, Registry *registry, GError **error)
{
    const char *path = file->include->path;
    const char *defining_path;
    g_auto(MaskMeaning) meaning = linker_meaning_of(file->loading->linker, path, use, &defining_path);
    if (meaning.expect == MEANS_NO_MASK)
        return true;
    Entry *entry = entry_new((Expect)meaning.expect, path, use->line);
    entry->source.offset = use->span.start;
    entry->is_mark = true;
    entry->doubt.has_empty_body = use->has_empty_body;
    entry->doubt.is_lenient = meaning.is_lenient && file->is_strict;
    describe_entry(entry, use, &meaning);
    set_condition(entry, use, &meaning);
    guess_tests(file, use, entry->match);
    entry->mark = make_mark(file, use, entry);
    if (meaning.definition_line)
        entry->mark->definition = g_strdup_printf("%s:%u", defining_path, meaning.definition_line);
    entry->id = make_id(registry, use, entry->mark);
    if (use->form == MARK_APPLIED || (!meaning.is_label && *use->function))
        g_hash_table_insert(file->loading->reaching_callers, entry, use->function);
    return import_add_entry(file->include, registry, entry, error);
}

static void note_users(GHashTable *users, const char *path, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        bool is_first = !g_hash_table_contains(users, names->pdata[i]);
        g_hash_table_insert(users, names->pdata[i], is_first ? (char *)g_intern_string(path) : "");
    }
}

static bool load(const Include *include, Registry *registry, GError **error)
{
    MarkLoading *loading = loading_of(registry, include->sources);
    g_autoptr(GError) fault = NULL;
    const MarkScan *scan = linker_scan(loading->linker, include->path, &fault);
    if (!scan) {
        import_pass_over_file(registry, include->path, fault);
        return true;
    }
    note_users(loading->importers, include->path, scan->imported_names);
    note_users(loading->callers, include->path, scan->called_tests);
    for (guint i = 0; i < scan->oddities->len; i++) {
        const ScanOddity *oddity = scan->oddities->pdata[i];
        import_pass_over(registry, include->path, oddity->line, "%s", oddity->text);
    }
    if (!scan->uses->len)
        return true;
    g_autofree char *absolute = g_canonicalize_filename(include->path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    const RootFolder *root = root_finder_find(loading->roots, folder);
    g_autofree char *name_in_registry = name_from(loading->registry_folder, absolute);
    g_autofree char *name_in_root = name_from(root->path, absolute);
    g_autoptr(GHashTable) key_uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    MarkedFile file = {
        .include = include,
        .loading = loading,
        .name_in_registry = name_in_registry,
        .name_in_root = name_in_root,
        .is_strict = root->is_strict,
        .key_uses = key_uses,
    };
    for (guint i = 0; i < scan->uses->len; i++)
        if (!load_use(&file, scan->uses->pdata[i], registry, error))
            return false;
    return true;
}

static bool may_be_called_as(const MarkLoading *loading, const Entry *entry, const char *name)
{
    const char *caller = g_hash_table_lookup(loading->callers, name);
    return caller && (entry->mark->is_shared || !*caller || caller == entry->source.file);
}

/* The tracer of a mark in a body follows an override to its base, and that of a decorator does not. */
static bool may_mask_a_caller(const MarkLoading *loading, const Entry *entry)
{
    const char *test = g_hash_table_lookup(loading->reaching_callers, entry);
    if (!test)
        return false;
    g_autofree char *by_override = g_strconcat(CALLED_BY_OVERRIDE, test, NULL);
    return may_be_called_as(loading, entry, test) ||
           (entry->mark->form == MARK_ON_DEFINITION && may_be_called_as(loading, entry, by_override));
}

static void finish(Registry *registry)
{
    const MarkLoading *loading = g_datalist_get_data(&registry->importer_state, STATE_KEY);
    for (guint i = 0; loading && i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        if (!entry->mark)
            continue;
        const char *importer = g_hash_table_lookup(loading->importers, entry->mark->module);
        entry->mark->is_shared =
            g_str_equal(entry->mark->module, "conftest") || (importer && importer != entry->source.file);
        entry->mark->is_called = may_mask_a_caller(loading, entry);
        entry->mark->is_traceable &= !entry->mark->is_called;
    }
}

static bool add(ListAddition *addition, Splices *splices G_GNUC_UNUSED, GError **error)
{
    return fail_at(error, addition->path, 0,
                   "unskip writes no marks into tests; choose the registry or a list with --into");
}

const ListFormat format_pytest = {
    .name = "pytest",
    .load_source = load,
    .finish = finish,
    .edit = pytest_marks_edit,
    .add = add,
};
