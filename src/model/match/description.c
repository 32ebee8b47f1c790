#include "model/match/description.h"

const char *const matching_names[] = {"exact", "prefix", "suffix",       "substring",   "glob",
                                      "stars", "regex",  "regex-prefix", "regex-whole", NULL};
const char *const against_names[] = {
    "any", "nodeid", "name", "Class.method", "module::name", "Suite.Case", "parameter", "keyword", NULL};
const char *const list_status_names[] = {"xfail", "skip", "flaky", "none", "allow", NULL};
const char *const shown_names[] = {"absent", "skip", "xfail", NULL};

Description *description_new(void)
{
    Description *description = g_atomic_rc_box_new0(Description);
    description->parts = g_ptr_array_new_with_free_func((GDestroyNotify)list_part_free);
    description->statuses = g_array_new(FALSE, FALSE, sizeof(StatusWord));
    description->conditions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    description->wrapped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    description->comment = g_intern_static_string("#");
    description->shown = SHOWN_AS_USUAL;
    description->has_lookahead = true;
    return description;
}

Description *description_ref(const Description *description)
{
    return g_atomic_rc_box_acquire((Description *)description);
}

Description *description_with_matching(const Description *description, Matching matches, Against against)
{
    Description *copy = g_atomic_rc_box_dup(sizeof *description, (Description *)description);
    copy->fingerprint = g_strdup_printf("%s %d %d", description->fingerprint, matches, against);
    g_array_ref(copy->statuses);
    g_hash_table_ref(copy->conditions);
    g_hash_table_ref(copy->wrapped);
    if (copy->ignore)
        g_regex_ref(copy->ignore);
    copy->parts = g_ptr_array_new_with_free_func((GDestroyNotify)list_part_free);
    for (guint i = 0; i < description->parts->len; i++) {
        ListPart *part = list_part_copy(description->parts->pdata[i]);
        part->matches = matches;
        part->against = against;
        g_ptr_array_add(copy->parts, part);
    }
    return copy;
}

static void description_clear(void *data)
{
    Description *description = data;
    g_free(description->fingerprint);
    g_ptr_array_unref(description->parts);
    g_array_unref(description->statuses);
    g_hash_table_unref(description->conditions);
    g_hash_table_unref(description->wrapped);
    g_clear_pointer(&description->ignore, g_regex_unref);
}

void description_unref(Description *description)
{
    g_atomic_rc_box_release_full(description, description_clear);
}

static void source_clear(void *source)
{
    g_clear_pointer(&((FieldSource *)source)->regex, g_regex_unref);
}

ListPart *list_part_new(void)
{
    ListPart *part = g_new0(ListPart, 1);
    part->status = STATUS_SKIP;
    part->group_names = g_ptr_array_new();
    part->sources = g_array_new(FALSE, FALSE, sizeof(FieldSource));
    g_array_set_clear_func(part->sources, source_clear);
    return part;
}

ListPart *list_part_copy(const ListPart *part)
{
    ListPart *copy = list_part_new();
    GPtrArray *group_names = copy->group_names;
    GArray *sources = copy->sources;
    *copy = *part;
    copy->group_names = group_names;
    copy->sources = sources;
    if (part->pattern)
        g_regex_ref(part->pattern);
    g_ptr_array_extend(group_names, part->group_names, NULL, NULL);
    for (guint i = 0; i < part->sources->len; i++) {
        FieldSource source = g_array_index(part->sources, FieldSource, i);
        if (source.regex)
            g_regex_ref(source.regex);
        g_array_append_val(sources, source);
    }
    return copy;
}

void list_part_free(ListPart *part)
{
    g_clear_pointer(&part->pattern, g_regex_unref);
    g_ptr_array_unref(part->group_names);
    g_array_unref(part->sources);
    g_free(part);
}

void list_part_set_source(ListPart *part, FieldSource source)
{
    for (guint i = part->sources->len; i-- > 0;)
        if (g_array_index(part->sources, FieldSource, i).field == source.field)
            g_array_remove_index(part->sources, i);
    g_array_append_val(part->sources, source);
}

const FieldSource *list_part_source(const ListPart *part, const char *field)
{
    for (guint i = 0; i < part->sources->len; i++)
        if (g_str_equal(g_array_index(part->sources, FieldSource, i).field, field))
            return &g_array_index(part->sources, FieldSource, i);
    return NULL;
}

bool list_part_takes(const ListPart *part, const char *source)
{
    for (guint i = 0; i < part->sources->len; i++)
        if (g_str_equal(g_array_index(part->sources, FieldSource, i).source, source))
            return true;
    return false;
}

bool list_part_has_group(const ListPart *part, const char *name)
{
    return g_ptr_array_find_with_equal_func(part->group_names, name, g_str_equal, NULL);
}
