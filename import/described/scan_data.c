#include "import/described/scan_data.h"

#include "base/comment_text.h"
#include "base/text.h"
#include "import/described/data_tree.h"
#include "import/described/fields.h"
#include "import/described/item_path.h"
#include "model/match/bounded_regex.h"

typedef struct {
    ListScan *scan;
    GHashTable *holders;   /* by node, as an alias or a second part may reach it again */
    GHashTable *path_keys; /* those of every part's path */
    GHashTable *followed;  /* the offsets at which a path has met an alias; NULL if there is none */
    Quoter quote;
    const GArray *steps;   /* of the part at hand */
    bool has_arrived;      /* some path has led to a place for strings */
    char *obstacle;        /* where a path first led nowhere */
    unsigned endless_line; /* where `ignore` backtracked without end, or 0 */
} DataScanner;

/* A node on the way down. */
typedef struct {
    const YamlNode *node;
    Span written;
    Span key; /* empty unless it is a mapping's value */
    guint step;
    Site *site;
    Holder *holder; /* of the innermost item that it is in; may be NULL */
    guint index;
} DataCursor;

static void follow(DataScanner *scanner, DataCursor at);

static Span written_at(const YamlNode *node, guint index)
{
    if (index < node->spans->len)
        return g_array_index(node->spans, Span, index);
    return ((YamlNode *)node->items->pdata[index])->span;
}

static const PathStep *step_at(const DataScanner *scanner, guint index)
{
    return index < scanner->steps->len ? &g_array_index(scanner->steps, PathStep, index) : NULL;
}

static Holder *holder_of(const DataScanner *scanner, const DataCursor *at)
{
    if (!g_hash_table_contains(scanner->holders, at->node))
        g_hash_table_insert(scanner->holders, (YamlNode *)at->node,
                            data_add_holder(scanner->scan, at->node, at->key));
    return g_hash_table_lookup(scanner->holders, at->node);
}

static void claim(const DataScanner *scanner, size_t offset)
{
    g_array_append_val(scanner->scan->claimed, offset);
}

static void report(const DataScanner *scanner, unsigned line, size_t offset, const char *message)
{
    Unread *unread = list_scan_pass_over(scanner->scan, line, "%s", message);
    unread->offset = offset;
    unread->may_be_claimed = true;
}

/* Takes `what`. */
static void meet_obstacle(DataScanner *scanner, const DataCursor *at, char *what)
{
    report(scanner, at->node->line, at->written.end, what);
    if (!scanner->obstacle)
        scanner->obstacle = g_strdup_printf("%s:%u: %s", scanner->scan->path, at->node->line, what);
    g_free(what);
}

static void meet_other_kind(DataScanner *scanner, const DataCursor *at, YamlKind wanted)
{
    static const char *const kinds[] = {
        [YAML_TEXT] = "text", [YAML_LIST] = "a list", [YAML_MAP] = "a mapping"};
    meet_obstacle(
        scanner, at,
        g_strdup_printf("here is %s, where 'items' needs %s", kinds[at->node->kind], kinds[wanted]));
}

static void add_string(DataScanner *scanner, const DataCursor *at, const YamlNode *value, Span value_written)
{
    ListScan *scan = scanner->scan;
    scanner->has_arrived = true;
    if (scanner->quote == data_quote_json && scan->text[at->written.start] != '"') {
        list_scan_pass_over(scan, at->node->line, "%s is no string", at->node->text);
        return;
    }
    ListedString string = {
        .text = at->node->text,
        .literal = at->written,
        .line = at->node->line,
        .holder = at->holder,
        .index = at->index,
        .quote = scanner->quote,
    };
    if (value && value->kind == YAML_TEXT && !value->is_null) {
        string.value = value->text;
        string.value_literal = value_written;
    }
    list_scan_add_string(scan, at->site, string);
}

static bool only_describes(const char *key)
{
    static GRegex *words;
    if (!words)
        words = g_regex_new(
            "^\\$?(?:reasons?|why|notes?|comments?|description|message|title|label|marker|owners?|"
            "issues?|bugs?|tickets?|urls?|links?|id|added|date|schema)$",
            G_REGEX_CASELESS, 0, NULL);
    return g_regex_match(words, key, 0, NULL);
}

/* Any other list at the top is taken to be one of tests, which says nothing about its neighbours. */
static bool names_condition(const char *key)
{
    return g_regex_match_simple(
        "(?:^|[-_ ])(?:if|when|unless|only|on|os|(?:platform|arch|device|config|backend|target|"
        "version|condition|require)s?)(?:$|[-_ ])",
        key, G_REGEX_CASELESS, 0);
}

static bool is_ignored(DataScanner *scanner, const YamlNode *key)
{
    const GRegex *ignore = scanner->scan->description->ignore;
    if (!ignore || scanner->endless_line)
        return false;
    RegexOutcome outcome = regex_search(ignore, key->text, -1, 0, NULL);
    if (outcome == REGEX_GAVE_UP)
        scanner->endless_line = key->line;
    return outcome == REGEX_MATCH;
}

/* False if the value is more than a text or a list of texts. */
static bool add_source(Site *site, const char *key, const YamlNode *value)
{
    if (value->kind == YAML_TEXT && !value->is_null)
        facets_add(site->sources, key, value->text);
    for (guint i = 0; value->kind == YAML_LIST && i < value->items->len; i++)
        if (!add_source(site, key, value->items->pdata[i]))
            return false;
    return value->kind != YAML_MAP;
}

/* A key that the description does not name may well be a condition on the strings beside it. */
static void read_sibling(DataScanner *scanner, const DataCursor *at, guint index, Site *site)
{
    const YamlNode *key = yaml_key_at(at->node, index);
    const YamlNode *value = yaml_value_at(at->node, index);
    if (list_part_takes(site->part, key->text) && add_source(site, key->text, value))
        return;
    if (is_ignored(scanner, key))
        return;
    bool is_at_top = !at->holder;
    if (only_describes(key->text) || (is_at_top && g_str_equal(key->text, "version"))) {
        if (!is_at_top && value->kind == YAML_TEXT)
            comment_text_add(&site->comments, value->text);
        return;
    }
    g_autofree char *message = g_strdup_printf(
        "the key '%s' is not described; name it under `items`, `from` or `ignore`", key->text);
    report(scanner, key->line, written_at(at->node, 2 * index).start, message);
    /* Another path claims the key, if it goes this way. */
    if (g_hash_table_contains(scanner->path_keys, key->text))
        return;
    if (value->kind == YAML_TEXT || !is_at_top || names_condition(key->text)) {
        g_autofree char *what = g_strdup_printf("%s: %s", key->text, text_or(value->text, "..."));
        site_doubt(site, what);
    }
}

/* The site for what is in the mapping. `own` is the index of the pair that the path goes on with, or -1. */
static Site *enter_mapping(DataScanner *scanner, const DataCursor *at, int own)
{
    Site *site = list_scan_copy_site(scanner->scan, at->site);
    facets_clear(site->sources);
    for (guint i = 0; i < yaml_length(at->node); i++)
        if ((int)i != own)
            read_sibling(scanner, at, i, site);
    facets_fill(site->sources, at->site->sources);
    return site;
}

static DataCursor value_of(const DataCursor *at, guint index)
{
    DataCursor inner = *at;
    inner.node = yaml_value_at(at->node, index);
    inner.key = written_at(at->node, 2 * index);
    inner.written = written_at(at->node, 2 * index + 1);
    inner.step++;
    return inner;
}

static void follow_key(DataScanner *scanner, const DataCursor *at, const char *key)
{
    for (guint i = 0; i < yaml_length(at->node); i++) {
        if (!g_str_equal(yaml_key_at(at->node, i)->text, key))
            continue;
        DataCursor inner = value_of(at, i);
        inner.site = enter_mapping(scanner, at, (int)i);
        claim(scanner, inner.key.start);
        claim(scanner, at->written.end);
        follow(scanner, inner);
        return;
    }
    if (yaml_length(at->node))
        meet_obstacle(scanner, at, g_strdup_printf("this mapping has no key '%s'", key));
}

static Site *site_in_holder(const DataScanner *scanner, const DataCursor *at)
{
    Site *site = list_scan_copy_site(scanner->scan, at->site);
    site->holder = holder_of(scanner, at);
    site->quote = scanner->quote;
    return site;
}

/* A new string brings its own reason, so it needs a new mapping where the reasons are kept in those. */
static void offer_new_record(const DataScanner *scanner, const DataCursor *at)
{
    const PathStep *key = step_at(scanner, at->step + 1);
    const PathStep *list = step_at(scanner, at->step + 2);
    bool has_list = list && list->kind == STEP_EACH_ITEM && !step_at(scanner, at->step + 3);
    if (!key || key->kind != STEP_KEY || (list && !has_list) ||
        (has_list && !list_part_source(at->site->part, "reason")))
        return;
    Site *site = site_in_holder(scanner, at);
    site->record_key = key->key;
    site->has_list_in_record = has_list;
    guint count = site->holder->listing.items->len;
    if (count)
        site->model.item = holder_item(site->holder, count - 1)->span;
}

static void follow_items(DataScanner *scanner, const DataCursor *at)
{
    bool is_last = !step_at(scanner, at->step + 1);
    DataCursor inner = {.step = at->step + 1, .site = at->site, .holder = holder_of(scanner, at)};
    if (is_last)
        inner.site = site_in_holder(scanner, at);
    scanner->has_arrived |= is_last || !at->node->items->len;
    for (; inner.index < at->node->items->len; inner.index++) {
        inner.node = at->node->items->pdata[inner.index];
        inner.written = written_at(at->node, inner.index);
        if (is_last && inner.node->kind != YAML_TEXT)
            meet_other_kind(scanner, &inner, YAML_TEXT);
        else
            follow(scanner, inner);
    }
    if (!is_last)
        offer_new_record(scanner, at);
}

/* A pair that a merge key gives is not written here, so it cannot be deleted here. */
static void place_in_pair(const DataScanner *scanner, const DataCursor *at, guint index, DataCursor *inner)
{
    inner->holder = 2 * index < at->node->spans->len ? holder_of(scanner, at) : NULL;
    inner->index = index;
}

static void follow_values(DataScanner *scanner, const DataCursor *at)
{
    scanner->has_arrived |= !yaml_length(at->node);
    for (guint i = 0; i < yaml_length(at->node); i++) {
        const char *key = yaml_key_at(at->node, i)->text;
        if (is_ignored(scanner, yaml_key_at(at->node, i)))
            continue;
        DataCursor inner = value_of(at, i);
        place_in_pair(scanner, at, i, &inner);
        inner.site = list_scan_copy_site(scanner->scan, at->site);
        facets_clear(inner.site->sources);
        facets_add(inner.site->sources, FROM_KEY, key);
        facets_fill(inner.site->sources, at->site->sources);
        if (!list_part_takes(at->site->part, FROM_KEY)) {
            g_autofree char *what =
                g_strdup_printf("under the key %s; say what it is, as in from: {config: $key}", key);
            site_doubt(inner.site, what);
        }
        claim(scanner, inner.key.start);
        follow(scanner, inner);
    }
}

static void take_keys(DataScanner *scanner, const DataCursor *at)
{
    Site *site = site_in_holder(scanner, at);
    scanner->has_arrived = true;
    for (guint i = 0; i < yaml_length(at->node); i++) {
        DataCursor value = value_of(at, i);
        DataCursor key = {.node = yaml_key_at(at->node, i), .written = value.key, .site = site};
        place_in_pair(scanner, at, i, &key);
        if (value.node->kind == YAML_MAP) {
            value.holder = holder_of(scanner, at);
            key.site = enter_mapping(scanner, &value, -1);
        } else if (value.node->kind == YAML_LIST) {
            key.site = list_scan_copy_site(scanner->scan, site);
            site_doubt(key.site, "a list under its key");
        } else if (word_is_false(value.node->text) && !list_part_takes(site->part, FROM_VALUE)) {
            key.site = list_scan_copy_site(scanner->scan, site);
            site_doubt(key.site,
                       "a value that may turn it off; say what it is, as in from: {expect: $value}");
        }
        claim(scanner, key.written.start);
        add_string(scanner, &key, value.node, value.written);
    }
}

static void follow(DataScanner *scanner, DataCursor at)
{
    const PathStep *step = step_at(scanner, at.step);
    /* A path that ends at a list means its items. */
    PathStepKind kind = step ? step->kind : STEP_EACH_ITEM;
    YamlKind wanted = kind == STEP_EACH_ITEM ? YAML_LIST : YAML_MAP;
    if (scanner->followed)
        g_hash_table_add(scanner->followed, GSIZE_TO_POINTER(at.written.start));
    if (at.node->is_null)
        scanner->has_arrived = true;
    else if (!step && at.node->kind == YAML_TEXT)
        add_string(scanner, &at, NULL, (Span){0});
    else if (at.node->kind != wanted)
        meet_other_kind(scanner, &at, step ? wanted : YAML_TEXT);
    else if (kind == STEP_KEY)
        follow_key(scanner, &at, step->key);
    else if (kind == STEP_EACH_ITEM)
        follow_items(scanner, &at);
    else if (kind == STEP_EACH_VALUE)
        follow_values(scanner, &at);
    else
        take_keys(scanner, &at);
}

static bool is_merged(const char *text, const YamlAlias *alias)
{
    size_t line = span_line(text, alias->span.start).start;
    return alias->target->kind == YAML_MAP &&
           g_strstr_len(text + line, (gssize)(alias->span.start - line), "<<");
}

/* Deleting a string would also take it from a place that is not read. */
static void doubt_unread_aliases(const DataScanner *scanner, const GArray *aliases)
{
    g_autoptr(GHashTable) doubted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < aliases->len; i++) {
        const YamlAlias *alias = &g_array_index(aliases, YamlAlias, i);
        bool is_read = g_hash_table_contains(scanner->followed, GSIZE_TO_POINTER(alias->span.start)) ||
                       is_merged(scanner->scan->text, alias);
        if (!is_read && g_hash_table_add(doubted, (YamlNode *)alias->target))
            list_scan_doubt_span(scanner->scan, alias->target->span, "an alias that is not read repeats it");
    }
}

static GPtrArray *parse_paths(const ListScan *scan, GHashTable *keys, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < scan->parts->len; i++) {
        const ListPart *part = scan->parts->pdata[i];
        g_autoptr(GError) fault = NULL;
        GArray *steps = item_path_parse(part->place, &fault);
        if (!steps) {
            list_scan_fail(scan, part, error, "%s", fault->message);
            return NULL;
        }
        g_ptr_array_add(paths, steps);
        for (guint j = 0; j < steps->len; j++)
            if (g_array_index(steps, PathStep, j).key)
                g_hash_table_add(keys, (char *)g_array_index(steps, PathStep, j).key);
    }
    return g_steal_pointer(&paths);
}

bool scan_data(ListScan *scan, GError **error)
{
    g_autoptr(GHashTable) path_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) paths = parse_paths(scan, path_keys, error);
    YamlTree *tree = paths ? data_tree_parse(scan->path, scan->text, error) : NULL;
    if (!tree)
        return false;
    scan->tree = tree;
    scan->free_tree = (GDestroyNotify)yaml_tree_free;
    scan->takes_comments = !data_is_json(scan->path) || g_str_has_suffix(scan->path, ".jsonc");
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    bool has_aliases = tree->aliases && tree->aliases->len;
    g_autoptr(GHashTable) followed = has_aliases ? g_hash_table_new(NULL, NULL) : NULL;
    DataScanner scanner = {
        .scan = scan,
        .holders = holders,
        .path_keys = path_keys,
        .followed = followed,
        .quote = data_is_json(scan->path) ? data_quote_json : data_quote_yaml,
    };
    for (guint i = 0; tree->root && i < paths->len; i++) {
        scanner.steps = paths->pdata[i];
        Site *site = list_scan_add_site(scan, scan->parts->pdata[i]);
        follow(&scanner, (DataCursor){.node = tree->root, .written = tree->root->span, .site = site});
    }
    if (has_aliases)
        doubt_unread_aliases(&scanner, tree->aliases);
    g_autofree char *obstacle = scanner.obstacle;
    const ListPart *first = scan->parts->pdata[0];
    if (scanner.endless_line)
        return fail_endless_pattern(scan, first, scanner.endless_line, error);
    return scanner.has_arrived || !obstacle ||
           list_scan_fail(scan, first, error, "the path '%s' leads to no string: %s", first->place, obstacle);
}
