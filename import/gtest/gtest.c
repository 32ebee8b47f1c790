#include "import/gtest/gtest.h"

#include "import/common/account.h"
#include "import/gtest/comments.h"
#include "import/gtest/edit.h"
#include "import/gtest/guard.h"
#include "import/gtest/namesakes.h"
#include "import/gtest/patterns.h"

static Condition *condition_of(const CppSource *source, const GtestMark *mark)
{
    const CppBranch *branch = gtest_mark_definition(mark, 0)->name->branch;
    for (guint i = 1; i < mark->definitions->len; i++)
        if (gtest_mark_definition(mark, i)->name->branch != branch)
            return condition_unknown("its tests are under different #if lines");
    return gtest_guard(source, mark->token->branch, branch);
}

static bool does_nothing(const GArray *tokens, const GtestDefinition *test)
{
    static const char *const idle[] = {"GTEST_SKIP", "GTEST_SKIP_", "SUCCEED", "GTEST_SUCCEED",
                                       "return",     ";",           NULL};
    for (guint i = test->body + 1; i < test->body_end; i++)
        if ((i == test->body + 1 || cpp_is(tokens, i - 1, ";")) &&
            !g_strv_contains(idle, cpp_token(tokens, i)->text))
            return false;
    return test->body != 0;
}

static bool add_entry(const Include *include, const GtestFile *file, const GtestMark *mark,
                      Registry *registry, GError **error)
{
    g_autoptr(Entry) entry = entry_new(EXPECT_SKIP, include->path, mark->token->line);
    entry->source.offset = mark->token->span.start;
    /* One test may be disabled by its name and by its suite, and neither is a duplicate. */
    if (mark->kind == GTEST_MARK_SUITE)
        entry->source.group = g_intern_static_string("suites");
    entry->is_mark = true;
    entry->is_beside_tests = true;
    entry->is_lifted_by_runner = mark->kind != GTEST_MARK_SKIP;
    /* googletest exits 0 after a skip, which ctest may take for a pass. */
    entry->in_part = mark->kind == GTEST_MARK_SKIP;
    entry->doubt.has_empty_body = true;
    for (guint i = 0; i < mark->definitions->len; i++)
        entry->doubt.has_empty_body &= does_nothing(file->source->tokens, gtest_mark_definition(mark, i));
    entry->notes.reason = g_strdup(mark->message);
    g_auto(Remarks) remarks = gtest_remarks_of(file->source, mark);
    remarks_describe(&remarks, file->source->text, entry);
    gtest_patterns_add(file->source, mark, entry->match);
    g_autoptr(GError) fault = NULL;
    if (!import_set_when(entry, condition_of(file->source, mark), &fault)) {
        import_pass_over(registry, include->path, mark->token->line, "%s", fault->message);
        return true;
    }
    gtest_namesakes_note_entry(registry, entry, file, mark);
    return import_add_entry(include, registry, g_steal_pointer(&entry), error);
}

static bool load(const Include *include, Registry *registry, GError **error)
{
    g_autoptr(GError) fault = NULL;
    const char *text = sources_read(include->sources, include->path, &fault);
    g_autoptr(GtestFile) file = text ? gtest_file_read(include->path, text, &fault) : NULL;
    if (!file) {
        import_pass_over_file(registry, include->path, fault);
        return true;
    }
    gtest_namesakes_note_file(registry, include->path, file);
    for (guint i = 0; i < file->marks->len; i++)
        if (!add_entry(include, file, file->marks->pdata[i], registry, error))
            return false;
    for (guint i = 0; i < file->oddities->len; i++) {
        const GtestOddity *oddity = &g_array_index(file->oddities, GtestOddity, i);
        import_pass_over(registry, include->path, oddity->line, "%s", oddity->what);
    }
    return true;
}

static bool add(ListAddition *addition, Splices *splices G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    failed_tests_refuse(addition->tests, "unskip does not write googletest's marks; add it to the registry");
    return true;
}

static bool has_marks(const char *text)
{
    if (!strstr(text, "DISABLED_") && !strstr(text, "GTEST_SKIP"))
        return false;
    g_autoptr(GtestFile) file = gtest_file_read("", text, NULL);
    return !file || file->marks->len || file->oddities->len;
}

const ListFormat format_gtest = {
    .name = "gtest",
    .load_source = load,
    .finish = gtest_namesakes_doubt,
    .edit = gtest_edit,
    .add = add,
    .has_marks = has_marks,
};
