#include "results/json_walk.h"

enum { MOST_MEMBERS_KEPT = 256 };

struct JsonWalk {
    TextReader input;
    const JsonVisit *visits;
    void *data;
    GString *path;
    GPtrArray *outers;
    GHashTable *paths_seen; /* may be NULL */
};

static JsonWalk walk_open(Stream *stream, const JsonVisit *visits, void *data)
{
    return (JsonWalk){
        .input = text_reader_open(stream, SCRUB_JSON),
        .visits = visits,
        .data = data,
        .path = g_string_new(NULL),
        .outers = g_ptr_array_new(),
    };
}

static void walk_clear(JsonWalk *walk)
{
    text_reader_clear(&walk->input);
    g_string_free(walk->path, TRUE);
    g_ptr_array_unref(walk->outers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonWalk, walk_clear)

Json *json_walk_outer(const JsonWalk *walk, guint index)
{
    return walk->outers->pdata[index];
}

#define fail_here(walk, error, ...)                                                                          \
    fail_at(error, stream_name((walk)->input.stream), (walk)->input.line, __VA_ARGS__)

/* The next character that is not white space; NUL at the end. */
static bool peek(JsonWalk *walk, char *next, GError **error)
{
    TextReader *input = &walk->input;
    while (text_reader_fill(input, error)) {
        *next = *input->at;
        if (!g_ascii_isspace(*next))
            return true;
        text_reader_skip(input, 1);
    }
    return false;
}

/* Steps over the next character, which must be one of `allowed`. */
static bool take(JsonWalk *walk, const char *allowed, char *taken, GError **error)
{
    if (!peek(walk, taken, error))
        return false;
    if (!*taken)
        return text_reader_fail_truncated(&walk->input, error);
    if (!strchr(allowed, *taken))
        return fail_here(walk, error, "malformed JSON: expected one of '%s'", allowed);
    text_reader_skip(&walk->input, 1);
    return true;
}

static bool walk_value(JsonWalk *walk, guint depth, Json **scalar, GError **error);

static bool walk_member(JsonWalk *walk, guint depth, Json *object, GError **error)
{
    g_autoptr(Json) key = NULL;
    g_autoptr(Json) scalar = NULL;
    char next;
    if (!peek(walk, &next, error))
        return false;
    if (next && next != '"')
        return fail_here(walk, error, "malformed JSON: expected a key in double quotes");
    if (!text_reader_json_value(&walk->input, &key, error) || !take(walk, ":", &next, error))
        return false;
    /* A key must not be able to pass for a deeper path, or for none. */
    bool is_plain = *json_text(key) && !strpbrk(json_text(key), ".[");
    if (walk->path->len)
        g_string_append_c(walk->path, '.');
    g_string_append(walk->path, is_plain ? json_text(key) : "?");
    if (!walk_value(walk, depth, &scalar, error))
        return false;
    if (json_object_object_length(object) < MOST_MEMBERS_KEPT)
        json_object_object_add(object, json_text(key), g_steal_pointer(&scalar));
    return true;
}

static bool walk_element(JsonWalk *walk, guint depth, GError **error)
{
    g_autoptr(Json) scalar = NULL;
    g_string_append(walk->path, "[]");
    return walk_value(walk, depth, &scalar, error);
}

/* `object` is NULL for an array. */
static bool walk_container(JsonWalk *walk, guint depth, Json *object, GError **error)
{
    const char *enders = object ? ",}" : ",]";
    size_t path_length = walk->path->len;
    char next;
    if (depth > JSON_MOST_DEPTH)
        return fail_here(walk, error, "the JSON nests deeper than the limit of %d", JSON_MOST_DEPTH);
    text_reader_skip(&walk->input, 1);
    if (!peek(walk, &next, error))
        return false;
    if (next == enders[1])
        return take(walk, enders, &next, error);
    do {
        bool ok = object ? walk_member(walk, depth, object, error) : walk_element(walk, depth, error);
        if (!ok || !take(walk, enders, &next, error))
            return false;
        g_string_truncate(walk->path, path_length);
    } while (next == ',');
    return true;
}

static const JsonVisit *visit_for_path(const JsonWalk *walk)
{
    for (const JsonVisit *visit = walk->visits; visit && visit->path; visit++)
        if (g_str_equal(visit->path, walk->path->str))
            return visit;
    return NULL;
}

static bool walk_value(JsonWalk *walk, guint depth, Json **scalar, GError **error)
{
    const JsonVisit *visit = visit_for_path(walk);
    if (walk->paths_seen)
        g_hash_table_add(walk->paths_seen, g_strdup(walk->path->str));
    char next;
    if (!peek(walk, &next, error))
        return false;
    if (visit && visit->whole && next && next != '{')
        return fail_here(walk, error, "each of %s must be an object", visit->path);
    if (next == '[')
        return walk_container(walk, depth + 1, NULL, error);
    if (next != '{')
        return text_reader_json_value(&walk->input, scalar, error);
    unsigned line = walk->input.line;
    g_autoptr(Json) object = NULL;
    if (visit && visit->whole) {
        if (!text_reader_json_value(&walk->input, &object, error))
            return false;
    } else {
        object = json_object_new_object();
        g_ptr_array_add(walk->outers, object);
        if (!walk_container(walk, depth + 1, object, error))
            return false;
        g_ptr_array_set_size(walk->outers, (int)walk->outers->len - 1);
    }
    if (visit && !visit->visit(walk->data, object, walk, error))
        return fail_in(error, stream_name(walk->input.stream), line);
    return true;
}

static bool walk_document(JsonWalk *walk, char *next, GError **error)
{
    g_autoptr(Json) scalar = NULL;
    return walk_value(walk, 0, &scalar, error) && peek(walk, next, error);
}

bool json_walk(Stream *stream, const JsonVisit *visits, void *data, GError **error)
{
    g_auto(JsonWalk) walk = walk_open(stream, visits, data);
    char next;
    if (!walk_document(&walk, &next, error))
        return false;
    if (next)
        return fail_here(
            &walk, error,
            "there is more after the end of the JSON document; give each report as a file of its own");
    return true;
}

bool json_walk_check(Stream *stream, GError **error)
{
    g_auto(JsonWalk) walk = walk_open(stream, NULL, NULL);
    char next;
    do {
        if (!walk_document(&walk, &next, error))
            return false;
    } while (next);
    return true;
}

GHashTable *json_head_paths(Stream *stream)
{
    g_auto(JsonWalk) walk = walk_open(stream, NULL, NULL);
    walk.input.head_only = true;
    walk.paths_seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char next;
    walk_document(&walk, &next, NULL);
    return walk.paths_seen;
}
