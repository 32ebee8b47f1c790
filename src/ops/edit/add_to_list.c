#include "ops/edit/add_to_list.h"

#include "import/import.h"

/* One try at the list's new text, for the tests that have no refusal so far. */
typedef struct {
    ListAddition addition;
    char *text;
    Registry *after;
    GHashTable *covered; /* see addition_check() */
} ListDraft;

static void list_draft_free(ListDraft *draft)
{
    g_ptr_array_unref(draft->addition.tests);
    g_ptr_array_unref(draft->addition.others);
    g_ptr_array_unref(draft->addition.notes);
    g_free(draft->text);
    g_clear_pointer(&draft->after, registry_free);
    g_clear_pointer(&draft->covered, g_hash_table_unref);
    g_free(draft);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListDraft, list_draft_free)

static ListDraft *list_draft_new(const AdditionGoal *goal, const Account *list, const char *reason)
{
    ListDraft *draft = g_new0(ListDraft, 1);
    draft->addition = (ListAddition){
        .path = list->file,
        .format = list->format,
        .description = list->description,
        .registry_path = goal->project->paths.registry,
        .expect = list->expect,
        .config = goal->run->config,
        .reason = reason,
        .tests = failed_tests_not_refused(goal->tests),
        .others = addition_goal_others(goal),
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    return draft;
}

static bool is_accepted(const ListDraft *draft)
{
    g_autoptr(GPtrArray) left = failed_tests_not_refused(draft->addition.tests);
    return left->len == draft->addition.tests->len;
}

static bool write_and_check(const AdditionGoal *goal, const Account *list, ListDraft *draft, GError **error)
{
    g_auto(Splices) splices = splices_new(sources_read(goal->project->sources, list->file, NULL));
    if (draft->addition.tests->len && !import_add(&draft->addition, &splices, error))
        return false;
    draft->text = splices_apply(&splices);
    if (!draft->addition.tests->len || !is_accepted(draft))
        return true;
    g_autoptr(GError) fault = NULL;
    draft->after = proposal_load_with(goal->project, list->file, draft->text, &fault);
    if (!draft->after) {
        failed_tests_refuse(draft->addition.tests, "the edited file would not load: %s", fault->message);
        return true;
    }
    draft->covered = addition_check(goal, &draft->addition, draft->after, error);
    return draft->covered != NULL;
}

/* A test that is refused must stay unmasked, which can change the words for the rest. */
static ListDraft *draft_until_accepted(const AdditionGoal *goal, const Account *list, const char *reason,
                                       GError **error)
{
    for (;;) {
        g_autoptr(ListDraft) draft = list_draft_new(goal, list, reason);
        if (!write_and_check(goal, list, draft, error))
            return NULL;
        if (is_accepted(draft))
            return g_steal_pointer(&draft);
    }
}

static Edit *edit_of(Entry *entry, guint failure_count)
{
    Edit *edit = edit_new(EDIT_ADD, entry, NULL);
    edit->addition.entry = entry;
    edit->addition.failure_count = failure_count;
    return edit;
}

/* In full, it would be shown with every test that it leaves out. */
static void show_only_gain(Entry *widened, const GPtrArray *tests)
{
    g_ptr_array_set_size(widened->excepts, 0);
    g_clear_pointer(&widened->when_text, g_free);
    g_clear_pointer(&widened->when, condition_free);
    for (guint i = 0; i < tests->len; i++) {
        const FailedTest *test = tests->pdata[i];
        selector_add(widened->match, "name", PATTERN_EXACT, test->point->test->name, NULL);
    }
}

/* The entries are those that were read back, so their ids and lines are the next load's. */
static void take_new_entries(ListDraft *draft, GPtrArray *edits)
{
    const char *widened_group = draft->addition.widened_group;
    for (guint i = 0; draft->after && i < draft->after->entries->len;) {
        Entry *entry = draft->after->entries->pdata[i];
        const GPtrArray *tests = g_hash_table_lookup(draft->covered, entry);
        if (!tests) {
            i++;
            continue;
        }
        if (widened_group && entry->source.group == widened_group)
            show_only_gain(entry, tests);
        g_ptr_array_add(edits, edit_of(g_ptr_array_steal_index(draft->after->entries, i), tests->len));
    }
}

static Edit *edit_of_refusal(const FailedTest *test, const ListAddition *addition)
{
    Entry *entry = entry_new(failed_test_expect(test), addition->path, 0);
    entry->id = g_strdup(test->point->test->id);
    entry->notes.reason = g_strdup(addition->reason);
    Edit *edit = edit_of(entry, 1);
    edit_refuse(edit, "%s", test->refusal);
    return edit;
}

Proposal *add_to_list(const AdditionGoal *goal, const Account *list, const char *reason, GError **error)
{
    g_autoptr(ListDraft) draft = draft_until_accepted(goal, list, reason, error);
    if (!draft)
        return NULL;
    GPtrArray *edits = edits_new();
    take_new_entries(draft, edits);
    for (guint i = 0; i < goal->tests->len; i++) {
        const FailedTest *test = goal->tests->pdata[i];
        if (test->refusal)
            g_ptr_array_add(edits, edit_of_refusal(test, &draft->addition));
    }
    for (guint i = 0; i < draft->addition.notes->len; i++)
        project_note(goal->project, "%s: %s", list->file, (char *)draft->addition.notes->pdata[i]);
    return proposal_of_text(goal->project, edits, list->file, draft->text, error);
}
