#include "import/pytest/walk.h"

#include "base/digest.h"
#include "base/text.h"
#include "import/common/comments.h"
#include "import/common/formula.h"
#include "import/pytest/meaning.h"
#include "import/pytest/parameters.h"

enum { DIGEST_LENGTH = 12, MOST_QUOTED = 80 };

static void guard_clear(void *data)
{
    WalkGuard *guard = data;
    condition_free(guard->condition);
    g_free(guard->source);
}

void walk_init(Walk *walk, PyTree *tree, MarkScan *scan)
{
    *walk = (Walk){
        .classes = g_ptr_array_new(),
        .guards = g_array_new(FALSE, FALSE, sizeof(WalkGuard)),
        .used_names = g_hash_table_new(g_str_hash, g_str_equal),
    };
    g_array_set_clear_func(walk->guards, guard_clear);
    names_init(&walk->names, tree, scan);
}

void walk_clear(Walk *walk)
{
    g_ptr_array_unref(walk->classes);
    g_array_unref(walk->guards);
    g_hash_table_unref(walk->used_names);
    names_clear(&walk->names);
}

void walk_push_guard(Walk *walk, Condition *condition, char *source, Span span)
{
    WalkGuard guard = {.condition = condition, .span = span};
    guard.source = source;
    g_array_append_val(walk->guards, guard);
}

void walk_push_test(Walk *walk, const PyNode *test, bool wanted)
{
    g_autofree char *source = py_source(walk->names.tree, test);
    /* A project that also runs without pytest may define its aliases twice. */
    bool asks_for_pytest = test->kind == PY_NAME && g_regex_match_simple("^(use|has|have)_pytest$", source,
                                                                         G_REGEX_CASELESS | G_REGEX_RAW, 0);
    Condition *condition =
        asks_for_pytest ? formula_constant(wanted) : parameters_condition_of(&walk->names, test, wanted);
    walk_push_guard(walk, condition, g_strconcat(wanted ? "if " : "unless ", source, NULL), test->span);
}

void walk_pop_guards(Walk *walk, guint count_before)
{
    g_array_set_size(walk->guards, count_before);
}

Condition *walk_condition(const Walk *walk)
{
    Condition *all = formula_true();
    for (guint i = walk->first_guard; i < walk->guards->len; i++)
        all = formula_and(all, condition_copy(g_array_index(walk->guards, WalkGuard, i).condition));
    return all;
}

static bool does_nothing(const PyNode *statement)
{
    return statement->kind == PY_STRING || py_is(statement, PY_NAME, "pass") ||
           py_is(statement, PY_NAME, "...");
}

static bool is_bare_return(const PyTree *tree, const PyNode *statement)
{
    return node_starts_with_word(tree, statement, "return") &&
           statement->span.end - statement->span.start == strlen("return");
}

static bool has_empty_body(const PyTree *tree, const PyNode *definition)
{
    const PyNode *body = py_item(definition, 2);
    for (guint i = 0; i < body->items->len && !is_bare_return(tree, py_item(body, i)); i++)
        if (!does_nothing(py_item(body, i)))
            return false;
    return definition->kind == PY_FUNCTION;
}

static char *digest_of(const PyTree *tree, const PyNode *function)
{
    g_autofree char *source = py_source(tree, function);
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, source);
    return g_strndup(hasher_digest(hasher).hex, DIGEST_LENGTH);
}

static char *join_classes(const Walk *walk)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < walk->classes->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? "." : "", ((PyNode *)walk->classes->pdata[i])->text);
    if (walk->decorated && walk->decorated->kind == PY_CLASS && !walk->function)
        g_string_append_printf(names, "%s%s", names->len ? "." : "", walk->decorated->text);
    return g_string_free(names, FALSE);
}

/* White space is left out, so that a formatter does not change it. */
static char *identify(const Walk *walk, const MarkPlace *place)
{
    g_autoptr(GString) text = g_string_new(place->detail);
    for (guint i = walk->first_guard; i < walk->guards->len; i++)
        g_string_append(text, g_array_index(walk->guards, WalkGuard, i).source);
    g_string_replace(text, " ", "", 0);
    return g_strdup(text->str);
}

static char *gather_comments(const Walk *walk, const MarkPlace *place)
{
    const char *text = walk->names.tree->source;
    g_autoptr(GString) comments = g_string_new(NULL);
    if (place->form == MARK_ON_DEFINITION)
        comments_add(comments, text, (Span){walk->decorated->span.start, walk->decorated->span.start});
    if (walk->guards->len > walk->first_guard)
        comments_add(comments, text, g_array_index(walk->guards, WalkGuard, walk->guards->len - 1).span);
    if (place->context)
        comments_add(comments, text, place->context->span);
    comments_add(comments, text, place->node->span);
    return comments_finish(comments);
}

static const PyNode *function_at(const Walk *walk)
{
    if (walk->function)
        return walk->function;
    return walk->decorated && walk->decorated->kind == PY_FUNCTION ? walk->decorated : NULL;
}

void walk_add_use(Walk *walk, const MarkPlace *place, MaskMeaning meaning, char *call_when)
{
    const PyTree *tree = walk->names.tree;
    const PyNode *function = function_at(walk);
    bool is_in_body = place->form == MARK_APPLIED || place->form == MARK_CALLED;
    MarkUse *use = g_new(MarkUse, 1);
    *use = (MarkUse){
        .meaning = meaning,
        .form = place->form,
        .span = place->node->span,
        .line = place->node->line,
        .classes = join_classes(walk),
        .function = g_strdup(function ? function->text : ""),
        .identity = identify(walk, place),
        .guard = meaning_print_condition(walk_condition(walk)),
        .comments = gather_comments(walk, place),
        .function_line = function ? function->line : 0,
        .function_digest = function ? digest_of(tree, function) : NULL,
        .is_traceable = !is_in_body || (function && g_str_has_prefix(function->text, "test")),
    };
    use->call_when = call_when;
    /* With nothing after the call, lifting it would make a test that passes without checking. */
    if (place->form == MARK_CALLED)
        use->has_empty_body = function && !walk->is_followed;
    else
        use->has_empty_body = function && walk->decorated == function && has_empty_body(tree, function);
    g_ptr_array_add(walk->names.scan->uses, use);
}

void walk_report(Walk *walk, const PyNode *node, const char *what)
{
    g_autofree char *source = py_source(walk->names.tree, node);
    g_autofree char *valid = g_utf8_make_valid(source, -1);
    g_autofree char *quoted = text_summary(valid, MOST_QUOTED);
    ScanOddity *oddity = g_new(ScanOddity, 1);
    oddity->line = node->line;
    oddity->text = g_strdup_printf("%s: %s", what, quoted);
    g_ptr_array_add(walk->names.scan->oddities, oddity);
}
