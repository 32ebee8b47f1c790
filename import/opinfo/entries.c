#include "import/opinfo/entries.h"

#include "base/digest.h"
#include "base/text.h"
#include "import/common/account.h"
#include "import/common/comments.h"
#include "import/common/formula.h"
#include "import/opinfo/active_if.h"
#include "import/opinfo/decorator.h"
#include "import/opinfo/dtypes.h"
#include "import/opinfo/test_names.h"

enum { MOST_QUOTED = 80, ID_HASH_LENGTH = 6 };

typedef struct {
    const OpScan *scan;
    const Decoration *decoration;
    Decorator decorator;
    Entry *entry;
    Condition *when;
    const char *function; /* NULL for any */
} EntryDraft;

static void require(EntryDraft *draft, Condition *condition)
{
    draft->when = formula_and(draft->when, condition);
}

static void require_unknown(EntryDraft *draft, const PyNode *node)
{
    require(draft, formula_unknown(draft->scan->tree, node));
}

/* NULL if the argument is left out, or is not written out, which makes the entry unknown. */
static const char *take_text(EntryDraft *draft, const char *keyword)
{
    const PyNode *argument = decoration_argument(draft->decoration, keyword);
    if (argument && argument->kind == PY_STRING)
        return argument->text;
    if (argument)
        require_unknown(draft, argument);
    return NULL;
}

static bool match_regex(const EntryDraft *draft, const char *key, char *taken_regex, GError **error)
{
    g_autofree char *regex = taken_regex;
    return selector_add(draft->entry->match, key, PATTERN_REGEX, regex, error);
}

static bool match_names(EntryDraft *draft, GError **error)
{
    const Decoration *decoration = draft->decoration;
    draft->function = take_text(draft, "test_name");
    if (decoration->has_unknown_op) {
        require(draft, condition_unknown("which ops get it"));
        return match_regex(draft, "name", test_names_regex(draft->scan, draft->function, NULL), error);
    }
    if (decoration->sure_ops->len < decoration->ops->len)
        require(draft, condition_unknown("the code around it"));
    for (guint i = 0; i < decoration->ops->len; i++) {
        char *regex = test_names_regex(draft->scan, draft->function, decoration->ops->pdata[i]);
        if (!match_regex(draft, "name", regex, error))
            return false;
    }
    if (draft->function)
        draft->entry->near_names = test_names_loose_regex(draft->function, decoration->ops);
    return true;
}

static bool match_class(EntryDraft *draft, GError **error)
{
    const char *class_name = take_text(draft, "cls_name");
    return !class_name || match_regex(draft, "suite", test_names_class_regex(class_name), error);
}

static void match_device(EntryDraft *draft)
{
    const char *device = take_text(draft, "device_type");
    if (device && test_names_show_device(device))
        selector_add(draft->entry->match, "device", PATTERN_EXACT, device, NULL);
    else if (device)
        require_unknown(draft, decoration_argument(draft->decoration, "device_type"));
}

/* NULL for any dtype. */
static GPtrArray *take_dtypes(EntryDraft *draft, const PyNode *node)
{
    GPtrArray *dtypes = node ? dtypes_read(node) : NULL;
    if (node && !dtypes)
        require_unknown(draft, node);
    return dtypes;
}

/* A tolerance holds only for the dtypes in its dict. */
static void match_dtypes(EntryDraft *draft)
{
    g_autoptr(GPtrArray) given = take_dtypes(draft, decoration_argument(draft->decoration, "dtypes"));
    g_autoptr(GPtrArray) loosened = NULL;
    if (draft->decorator.kind == DECORATOR_TOLERANCE)
        loosened = take_dtypes(draft, decorator_tolerances(draft->decorator));
    const GPtrArray *dtypes = given ? given : loosened;
    for (guint i = 0; dtypes && i < dtypes->len; i++)
        if (!loosened || g_ptr_array_find_with_equal_func(loosened, dtypes->pdata[i], g_str_equal, NULL))
            selector_add(draft->entry->match, "dtype", PATTERN_EXACT, dtypes->pdata[i], NULL);
    if (dtypes && !selector_clause(draft->entry->match, "dtype"))
        require(draft, formula_false());
}

static void require_conditions(EntryDraft *draft)
{
    PyTree *tree = draft->scan->tree;
    const PyNode *call = draft->decoration->node;
    Decorator decorator = draft->decorator;
    const PyNode *active_if = decoration_argument(draft->decoration, "active_if");
    const PyNode *skip_if = py_argument(decorator.node, "condition", 0);
    if (active_if)
        require(draft, active_if_translate(tree, active_if));
    if (decorator.kind == DECORATOR_SKIP_IF && skip_if)
        require(draft, active_if_translate(tree, skip_if));
    else if (decorator.kind == DECORATOR_SKIP_IF || decorator.kind == DECORATOR_OWN_SKIP ||
             decorator.kind == DECORATOR_OWN_XFAIL)
        require_unknown(draft, decorator.node);
    for (guint i = 1; is_decorate_info(call) && i < call->items->len; i++)
        if (py_is(py_item(call, i), PY_UNARY, "**"))
            require_unknown(draft, py_item(call, i));
}

static bool follows_directly(const char *text, const PyNode *before, const PyNode *after)
{
    return span_line(text, after->span.start).start <= span_whole_line(text, before->span.end).end;
}

/* One comment often stands over several items, or over the whole keyword. */
static char *find_comments(const OpScan *scan, const PyNode *node)
{
    const char *text = scan->tree->source;
    const PyNode *holder = flow_parent(scan->flow, node);
    g_autoptr(GString) comments = g_string_new(NULL);
    guint first = 0;
    if (py_is_display(holder) && g_ptr_array_find(holder->items, node, &first)) {
        const PyNode *keyword = flow_parent(scan->flow, holder);
        if (is_decorators_keyword(keyword))
            comments_add(comments, text, (Span){keyword->span.start, keyword->span.start});
        while (first > 0 && follows_directly(text, py_item(holder, first - 1), py_item(holder, first)))
            first--;
        size_t line_start = span_line(text, py_item(holder, first)->span.start).start;
        comments_add(comments, text, (Span){line_start, line_start});
    }
    comments_add(comments, text, node->span);
    return comments_finish(comments);
}

static char *reason_of(const EntryDraft *draft)
{
    const char *comments = draft->entry->notes.comments;
    if (decorator_reason(draft->decorator))
        return g_strdup(decorator_reason(draft->decorator));
    if (comments)
        return text_on_one_line(comments);
    if (draft->decorator.kind == DECORATOR_TOLERANCE)
        return g_strdup("loosened tolerance");
    return g_strdup("no reason given");
}

static Expect expect_of(DecoratorEffect kind)
{
    if (kind == DECORATOR_TOLERANCE)
        return EXPECT_RELAX;
    return kind == DECORATOR_XFAIL || kind == DECORATOR_OWN_XFAIL ? EXPECT_XFAIL : EXPECT_SKIP;
}

/* A derived id would spell out the regex. */
static char *make_id(const EntryDraft *draft, const Include *include, const Registry *registry)
{
    const GPtrArray *ops = draft->decoration->ops;
    const char *function = text_or(draft->function, "all");
    if (g_str_has_prefix(function, "test_"))
        function += strlen("test_");
    g_autofree char *slug = g_strconcat(ops->len ? ops->pdata[0] : "ops", "-", function, NULL);
    g_strcanon(slug, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    g_autofree char *coverage = entry_coverage_key(draft->entry);
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, coverage);
    hasher_add_field(hasher, include->config);
    for (;; hasher_add_field(hasher, "next")) {
        g_autofree char *id = g_strdup_printf("%s-%.*s", slug, ID_HASH_LENGTH, hasher_digest(hasher).hex);
        if (!g_hash_table_contains(registry->by_id, id))
            return g_steal_pointer(&id);
    }
}

static bool fill_entry(EntryDraft *draft, GError **error)
{
    Entry *entry = draft->entry;
    entry->is_mark = true;
    entry->source.offset = draft->decoration->node->span.start;
    entry->notes.comments = find_comments(draft->scan, draft->decoration->node);
    entry->notes.reason = reason_of(draft);
    if (entry->expect == EXPECT_RELAX)
        entry->relax = decorator_relaxation(draft->decorator);
    if (!match_names(draft, error) || !match_class(draft, error))
        return false;
    match_device(draft);
    match_dtypes(draft);
    require_conditions(draft);
    /* The same unknown words can mean different things, so they do not make a duplicate. */
    if (condition_find_unknown(draft->when))
        entry->source.group = g_intern_string(py_printf(draft->scan->tree, "at %zu", entry->source.offset));
    return formula_is_true(draft->when) || import_set_when(entry, g_steal_pointer(&draft->when), error);
}

/* Why no entry can stand for it, or NULL. */
static const char *find_obstacle(const Decoration *decoration, Decorator decorator)
{
    if (decorator.kind == DECORATOR_UNKNOWN || decorator.kind == DECORATOR_NO_MASK)
        return "it is no skip, expected failure or tolerance that unskip knows";
    const PyNode *function = decoration_argument(decoration, "test_name");
    if (decoration->has_unknown_op && (!function || function->kind != PY_STRING))
        return "neither its ops nor its test are known";
    return NULL;
}

static void report(const Include *include, const EntryDraft *draft, const char *why, Registry *registry)
{
    g_autofree char *source = py_source(draft->scan->tree, draft->decorator.node);
    g_autofree char *quoted = text_summary(source, MOST_QUOTED);
    import_pass_over(registry, include->path, draft->decoration->node->line, "%s: %s", quoted, why);
}

bool decoration_load(const Include *include, const OpScan *scan, const Decoration *decoration,
                     Registry *registry, GError **error)
{
    EntryDraft draft = {.scan = scan, .decoration = decoration, .decorator = decorator_of(decoration)};
    if (draft.decorator.kind == DECORATOR_NO_MASK && !is_decorate_info(decoration->node))
        return true;
    const char *obstacle = find_obstacle(decoration, draft.decorator);
    if (obstacle) {
        report(include, &draft, obstacle, registry);
        return true;
    }
    g_autoptr(Entry) entry =
        entry_new(expect_of(draft.decorator.kind), include->path, decoration->node->line);
    g_autoptr(GError) fault = NULL;
    draft.entry = entry;
    draft.when = formula_true();
    bool is_filled = fill_entry(&draft, &fault);
    g_clear_pointer(&draft.when, condition_free);
    if (!is_filled) {
        report(include, &draft, fault->message, registry);
        return true;
    }
    entry->id = make_id(&draft, include, registry);
    return import_add_entry(include, registry, g_steal_pointer(&entry), error);
}
