#include "import/gtest/guard.h"

#include "base/text.h"
#include "import/common/formula.h"
#include "import/common/mark_condition.h"

enum { MOST_BRANCHES = 24 };

Condition *gtest_condition_of_macro(const char *macro)
{
    static const struct {
        const char *system;
        const char *macros[6];
    } systems[] = {
        {"windows", {"_WIN32", "WIN32", "GTEST_OS_WINDOWS", "IS_WIN", "OS_WIN"}},
        {"linux", {"__linux__", "__linux", "GTEST_OS_LINUX", "IS_LINUX", "OS_LINUX"}},
        {"darwin", {"__APPLE__", "GTEST_OS_MAC", "IS_MAC", "OS_MAC"}},
        {"freebsd", {"__FreeBSD__", "GTEST_OS_FREEBSD"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        if (g_strv_contains(systems[i].macros, macro))
            return mark_condition_of_system(systems[i].system);
    return NULL;
}

/* Reads `X`, `defined X`, `defined(X)` or `BUILDFLAG(X)`, with or without a `!`. NULL for anything else. */
static Condition *read_system(const GArray *tokens, guint *at)
{
    bool is_negated = cpp_is(tokens, *at, "!");
    *at += is_negated;
    *at += cpp_is(tokens, *at, "defined") || cpp_is(tokens, *at, "BUILDFLAG");
    bool has_parentheses = cpp_is(tokens, *at, "(") && cpp_is(tokens, *at + 2, ")");
    Condition *system = gtest_condition_of_macro(cpp_token(tokens, *at + has_parentheses)->text);
    *at += has_parentheses ? 3 : 1;
    return system && is_negated ? formula_not(system) : system;
}

/* Systems that are all joined by `&&`, or all by `||`. NULL for anything else. */
static Condition *read_systems(const GArray *tokens)
{
    guint at = 0;
    g_autoptr(Condition) all = read_system(tokens, &at);
    const char *joint = cpp_is(tokens, at, "|") ? "|" : "&";
    while (all && cpp_is(tokens, at, joint) && cpp_is(tokens, at + 1, joint)) {
        at += 2;
        Condition *next = read_system(tokens, &at);
        if (!next)
            return NULL;
        all = *joint == '|' ? formula_or(all, next) : formula_and(all, next);
    }
    return at == tokens->len ? g_steal_pointer(&all) : NULL;
}

static char *quote(const CppSource *source, const CppDirective *directive)
{
    g_autofree char *written = span_text(source->text, directive->span);
    return text_on_one_line(written);
}

static bool is_include_guard(const CppSource *source, const CppBranch *branch)
{
    if (branch->start->index != 0 || !g_str_equal(branch->start->name, "ifndef") ||
        branch->end->index != source->directives->len - 1)
        return false;
    const CppDirective *next = source->directives->pdata[1];
    return g_str_equal(next->name, "define") &&
           cpp_is(next->tokens, 0, cpp_token(branch->start->tokens, 0)->text);
}

typedef struct {
    const CppSource *source;
    DirectiveTranslator translate; /* may be NULL */
    const void *data;
} BranchReader;

static Condition *condition_of_start(const BranchReader *reader, const CppBranch *branch)
{
    const CppDirective *start = branch->start;
    if (g_str_equal(start->name, "else") || is_include_guard(reader->source, branch))
        return formula_true();
    Condition *holds =
        reader->translate ? reader->translate(start, reader->data) : read_systems(start->tokens);
    if (holds)
        return g_str_has_suffix(start->name, "ndef") ? formula_not(holds) : holds;
    g_autofree char *written = quote(reader->source, start);
    return condition_unknown(written);
}

static bool is_within(const CppBranch *inner, const CppBranch *outer)
{
    while (inner && inner != outer)
        inner = inner->start->branch;
    return inner != NULL;
}

/* Leaves out the branches that `known` is within. */
static Condition *condition_of_branch(const BranchReader *reader, const CppBranch *branch,
                                      const CppBranch *known)
{
    Condition *all = formula_true();
    guint count = 0;
    for (; branch && !is_within(known, branch); branch = branch->start->branch) {
        for (const CppBranch *part = branch; part; part = part->previous) {
            if (++count > MOST_BRANCHES)
                return formula_and(all, condition_unknown("more branches of #if"));
            Condition *own = condition_of_start(reader, part);
            all = formula_and(part == branch ? own : formula_not(own), all);
        }
    }
    return all;
}

Condition *gtest_guard(const CppSource *source, const CppBranch *branch, const CppBranch *other)
{
    BranchReader reader = {.source = source};
    Condition *both =
        formula_and(condition_of_branch(&reader, other, NULL), condition_of_branch(&reader, branch, other));
    return mark_condition_finish(both, "an #if with alternatives");
}

Condition *gtest_formula_of_branch(const CppSource *source, const CppBranch *branch,
                                   DirectiveTranslator translate, const void *data)
{
    BranchReader reader = {.source = source, .translate = translate, .data = data};
    return condition_of_branch(&reader, branch, NULL);
}
