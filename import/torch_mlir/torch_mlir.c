#include "import/torch_mlir/torch_mlir.h"

#include "base/text.h"
#include "import/common/account.h"
#include "import/torch_mlir/add.h"
#include "import/torch_mlir/edit.h"
#include "import/torch_mlir/sets.h"

/* A term's part in one config's set. */
typedef struct {
    const Variable *set;
    const Member *member;
} Use;

/* Values, by the guard that they share. */
typedef struct {
    Guard when;
    GPtrArray *values;
} Bucket;

static void bucket_clear(void *bucket)
{
    g_ptr_array_unref(((Bucket *)bucket)->values);
}

static GArray *buckets_new(void)
{
    GArray *buckets = g_array_new(FALSE, FALSE, sizeof(Bucket));
    g_array_set_clear_func(buckets, bucket_clear);
    return buckets;
}

static void buckets_add(GArray *buckets, Guard when, char *value)
{
    guint i = 0;
    while (i < buckets->len && g_array_index(buckets, Bucket, i).when.holds != when.holds)
        i++;
    if (i == buckets->len)
        g_array_append_vals(buckets, &(Bucket){.when = when, .values = g_ptr_array_new()}, 1);
    g_ptr_array_add(g_array_index(buckets, Bucket, i).values, value);
}

/* Whether `key` has a value whose guard holds. */
static Guard buckets_guard(const GArray *buckets, const char *key)
{
    Guard any = guard_never();
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket *bucket = &g_array_index(buckets, Bucket, i);
        any = guard_or(any, guard_and(guard_among(key, bucket->values), bucket->when));
    }
    return any;
}

static bool add_guarded(const Include *include, Registry *registry, Entry *taken, Guard when, GError **error)
{
    g_autoptr(Entry) entry = taken;
    if (!import_set_when(entry, guard_condition(when), error))
        return fail_in(error, entry->source.file, entry->source.line);
    return import_add_entry(include, registry, g_steal_pointer(&entry), error);
}

static Entry *entry_of_name(const SetTerm *term, Expect expect)
{
    Entry *entry = entry_new(expect, term->file, term->node->line);
    entry->source.offset = term->node->span.start;
    entry->notes.reason = g_strdup(text_or(term->comment, term->set));
    entry->notes.comments = g_strdup(term->all_comments);
    entry->source.group = term->set;
    selector_add(entry->match, "name", PATTERN_EXACT, term->text, NULL);
    return entry;
}

static void add_config(Entry *entry, const char *config)
{
    const Clause *named = selector_clause(entry->match, "config");
    if (!named || clause_accepts(named, config) != TRUTH_TRUE)
        selector_add(entry->match, "config", PATTERN_EXACT, config, NULL);
}

static bool use_masks(const Use *use)
{
    return use->set->role != ROLE_PASS && !use->member->is_subtracted && !guard_is_never(use->member->when);
}

static bool add_name_entry(const Include *include, Registry *registry, const GArray *uses, Role role,
                           GError **error)
{
    const SetTerm *term = g_array_index(uses, Use, 0).member->term;
    g_autoptr(Entry) entry = entry_of_name(term, role == ROLE_XFAIL ? EXPECT_XFAIL : EXPECT_SKIP);
    g_autoptr(GArray) configs = buckets_new();
    for (guint i = 0; i < uses->len; i++) {
        const Use *use = &g_array_index(uses, Use, i);
        if (use->set->role == role && use_masks(use)) {
            add_config(entry, use->set->config);
            buckets_add(configs, use->member->when, use->set->config);
        }
    }
    if (!configs->len)
        return true;
    Guard when =
        configs->len == 1 ? g_array_index(configs, Bucket, 0).when : buckets_guard(configs, "config");
    return add_guarded(include, registry, g_steal_pointer(&entry), when, error);
}

/* For a name that passes or is subtracted, or that masks nothing as every set loses it again. */
static void add_exemption(const Include *include, Registry *registry, const GArray *uses)
{
    const SetTerm *term = g_array_index(uses, Use, 0).member->term;
    bool masks = false, exempts = false;
    for (guint i = 0; i < uses->len; i++) {
        const Use *use = &g_array_index(uses, Use, i);
        masks |= use_masks(use);
        exempts |= use->set->role == ROLE_PASS || use->member->is_subtracted;
    }
    if (masks && !exempts)
        return;
    Entry *exemption = entry_of_name(term, EXPECT_XFAIL);
    /* It has no `when`, so that it is dead whatever the version; its group tells conditions apart. Two
     * subtractions of a name can both be needed. */
    g_autoptr(GString) group = g_string_new(term->set);
    for (guint i = 0; i < uses->len; i++) {
        const Use *use = &g_array_index(uses, Use, i);
        add_config(exemption, use->set->config);
        if (use->member->is_subtracted || guard_is_never(use->member->when))
            g_string_append_printf(group, " at %s:%zu", term->file, term->display->mark);
        else if (!guard_is_always(use->member->when))
            g_string_append_printf(group, " in %s when %s", use->set->name, guard_text(use->member->when));
    }
    exemption->source.group = g_intern_string(group->str);
    import_add_exemption(include, registry, exemption);
}

/* A name that passes only for some versions is in `when`: an `except` would take a missing version for a no.
 */
static bool add_pass_set(const Include *include, Registry *registry, const Variable *set, GError **error)
{
    g_autoptr(Entry) entry = entry_new(EXPECT_XFAIL, include->path, set->first->line);
    g_autoptr(Selector) passing = selector_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) conditional = buckets_new();
    for (guint i = 0; i < set->members->len; i++) {
        const Member *member = member_at(set->members, i);
        if (!member_is_name(member) || guard_is_never(member->when))
            continue;
        if (!guard_is_always(member->when))
            buckets_add(conditional, member->when, member->term->text);
        else if (g_hash_table_add(listed, member->term->text))
            selector_add(passing, "name", PATTERN_EXACT, member->term->text, NULL);
    }
    entry->source.offset = set->first->span.start;
    entry->notes.reason = g_strdup_printf("not in %s", set->name);
    entry->source.group = set->name;
    add_config(entry, set->config);
    if (passing->clauses->len)
        g_ptr_array_add(entry->excepts, g_steal_pointer(&passing));
    Guard fails = guard_not(guard_or(buckets_guard(conditional, "name"), members_unread(set->members)));
    if (guard_is_never(fails))
        fails = guard_unknown(set->name);
    return add_guarded(include, registry, g_steal_pointer(&entry), fails, error);
}

/* By term, an array of Use. */
static GPtrArray *find_uses(const Sets *sets)
{
    GPtrArray *uses = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < sets->terms->len; i++)
        g_ptr_array_add(uses, g_array_new(FALSE, FALSE, sizeof(Use)));
    for (guint i = 0; i < sets->config_sets->len; i++) {
        const Variable *set = sets->config_sets->pdata[i];
        for (guint j = 0; j < set->members->len; j++) {
            Use use = {.set = set, .member = member_at(set->members, j)};
            g_array_append_val(uses->pdata[use.member->term->index], use);
        }
    }
    return uses;
}

static bool add_term(const Include *include, Registry *registry, const SetTerm *term, const GArray *uses,
                     GError **error)
{
    if (term->kind == TERM_UNREAD && uses->len)
        import_pass_over(registry, term->file, term->node->line, "%s", term->text);
    if (term->kind == TERM_DISPLAY && !uses->len && term->node->kind == PY_SET &&
        g_str_equal(term->file, include->path))
        import_pass_over(registry, term->file, term->node->line, "these names of %s reach no config's set",
                         term->set);
    if (term->kind != TERM_NAME || !uses->len)
        return true;
    add_exemption(include, registry, uses);
    return add_name_entry(include, registry, uses, ROLE_XFAIL, error) &&
           add_name_entry(include, registry, uses, ROLE_CRASHING, error);
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_autoptr(Sets) sets = sets_evaluate(include->path, text, include->sources, error);
    if (!sets)
        return false;
    if (!sets->config_sets->len)
        return fail_at(error, include->path, 0, "no set is named X_XFAIL_SET, X_CRASHING_SET or X_PASS_SET");
    g_autoptr(GPtrArray) uses = find_uses(sets);
    for (guint i = 0; i < sets->terms->len; i++)
        if (!add_term(include, registry, sets->terms->pdata[i], uses->pdata[i], error))
            return false;
    for (guint i = 0; i < sets->config_sets->len; i++) {
        const Variable *set = sets->config_sets->pdata[i];
        if (set->role == ROLE_PASS && !add_pass_set(include, registry, set, error))
            return false;
    }
    const Variable *everything = g_hash_table_lookup(((Module *)sets->modules->pdata[0])->by_name, "*");
    if (everything)
        import_pass_over(registry, include->path, everything->first->line, "an import of *");
    return true;
}

const ListFormat format_torch_mlir = {
    .name = "torch-mlir",
    .load = load,
    .edit = torch_mlir_edit,
    .add = torch_mlir_add,
    .usual_path = "(^|/)e2e_testing/xfail_sets\\.py$",
    .preset = "torch-mlir",
};
