#include "remote/parcel/run_json.h"

#include "base/size.h"
#include "base/text.h"

/* A result's own JSON has no other limit, and json-c takes much memory for it. */
#define MOST_FACET_SET_BYTES (32 * MEBIBYTE)
/* The year 2255. */
#define LATEST_TIME G_GINT64_CONSTANT(9000000000000000)
#define HEX_DIGITS "0123456789abcdefABCDEF"

static void write_files(Json *files, const Run *run)
{
    for (guint i = 0; i < run->files->len; i++) {
        const RunFile *file = run_file(run, i);
        Json *object = json_append_object(files);
        json_set_text(object, "fingerprint", file->fingerprint.hex);
        json_set_text(object, "content", file->content.hex);
        json_set_text(object, "name", file->name);
        json_set_int(object, "shard", file->shard);
        json_set_int(object, "written_at", file->written_at);
    }
}

static void write_code(Json *root, const RunCode *code)
{
    json_set_text(root, "commit", code->commit);
    json_set_text(root, "branch", code->branch);
    json_set_int(root, "committed_at", code->committed_at);
    json_set_text(root, "tree", code->tree.hex);
    json_set_bool(root, "dirty", code->dirty);
    json_object_object_add(root, "changes", code->changes ? file_changes_to_json(code->changes) : NULL);
    json_set_text(root, "packages", code->packages);
}

static void write_extent(Json *root, const RunExtent *extent)
{
    json_set_bool(root, "complete", extent->claimed_complete);
    json_set_bool(root, "may_have_stopped_early", extent->may_have_stopped_early);
    json_set_bool(root, "trimmed", extent->trimmed);
    json_set_text(root, "broken", extent->broken);
    json_set_text(root, "partial", extent->partial);
    json_set_int(root, "shards", extent->shard_count);
    json_object_object_add(root, "before_trim", mask_counts_to_json(&extent->before_trim));
}

Json *run_to_json(const Run *run)
{
    Json *root = json_object_new_object();
    json_set_text(root, "name", run->name);
    json_set_text(root, "kind", run_kind_names[run->kind]);
    json_set_bool(root, "lifted", run->lifted);
    json_set_text(root, "config", run->config);
    json_object_object_add(root, "tags", facets_to_json(run->tags));
    json_object_object_add(root, "shared_keys", facets_to_json(run->shared_keys));
    json_set_int(root, "first_at", run->times.first);
    json_set_int(root, "last_at", run->times.last);
    json_set_int(root, "stored_at", run->times.stored);
    json_set_bool(root, "is_ahead", run->times.is_ahead);
    write_code(root, &run->code);
    write_extent(root, &run->extent);
    write_files(json_add_array(root, "files"), run);
    return root;
}

static bool add_checked_value(Facets *facets, const char *key, Json *value, guint *count)
{
    *count += 1;
    if (!json_text(value) || *count > MOST_FACET_VALUES)
        return false;
    facets_add(facets, key, json_text(value));
    return true;
}

static bool facets_add_checked_json(Facets *facets, Json *object)
{
    if (!json_is_object(object))
        return false;
    guint count = 0;
    json_object_object_foreach (object, key, value) {
        if (!json_length(value) && !add_checked_value(facets, key, value, &count))
            return false;
        for (size_t i = 0; i < json_length(value); i++)
            if (!add_checked_value(facets, key, json_at(value, i), &count))
                return false;
    }
    return true;
}

Facets *facets_parse_checked(const char *line)
{
    g_autoptr(Json) object =
        strlen(line) <= MOST_FACET_SET_BYTES ? json_parse(line, PARCEL_MOST_JSON_DEPTH) : NULL;
    g_autoptr(Facets) facets = facets_new();
    return facets_add_checked_json(facets, object) ? g_steal_pointer(&facets) : NULL;
}

/* A key with a wrong value is noted and read as empty, so the readers below need not check. */
typedef struct {
    Json *object;
    const char **bad_key;
} KeyReader;

static Json *read_typed(KeyReader reader, const char *key, json_type type)
{
    Json *value = json_member(reader.object, key);
    if (json_object_is_type(value, type))
        return value;
    *reader.bad_key = key;
    return NULL;
}

static bool is_null(KeyReader reader, const char *key)
{
    Json *value;
    return json_object_object_get_ex(reader.object, key, &value) && !value;
}

static bool read_bool(KeyReader reader, const char *key)
{
    return json_object_get_boolean(read_typed(reader, key, json_type_boolean));
}

static gint64 read_number(KeyReader reader, const char *key, gint64 least, gint64 most)
{
    gint64 number = json_object_get_int64(read_typed(reader, key, json_type_int));
    if (number >= least && number <= most)
        return number;
    *reader.bad_key = key;
    return 0;
}

/* `--at` and a file's timestamp can name any year, which takes up to 58 bits. */
static gint64 read_time(KeyReader reader, const char *key)
{
    const gint64 farthest = (gint64)1 << 58;
    return read_number(reader, key, -farthest, farthest);
}

static const char *read_text(KeyReader reader, const char *key)
{
    return text_or(json_text(read_typed(reader, key, json_type_string)), "");
}

static char *copy_text_or_null(KeyReader reader, const char *key)
{
    return is_null(reader, key) ? NULL : g_strdup(read_text(reader, key));
}

static bool is_hex(const char *text)
{
    return !text[strspn(text, HEX_DIGITS)];
}

static void read_hex(KeyReader reader, const char *key, char *hex, size_t size)
{
    const char *text = read_text(reader, key);
    if (!is_hex(text) || g_strlcpy(hex, text, size) >= size)
        *reader.bad_key = key;
}

static void read_facets(KeyReader reader, const char *key, Facets *facets)
{
    if (!facets_add_checked_json(facets, json_member(reader.object, key)))
        *reader.bad_key = key;
}

static void read_files(KeyReader reader, Run *run)
{
    Json *files = read_typed(reader, "files", json_type_array);
    if (!json_length(files))
        *reader.bad_key = "files";
    for (size_t i = 0; i < json_length(files); i++) {
        KeyReader inner = {.object = json_at(files, i), .bad_key = reader.bad_key};
        RunFile file = {
            .name = (char *)read_text(inner, "name"),
            .shard = (guint)read_number(inner, "shard", 0, MOST_SHARDS),
            .written_at = read_time(inner, "written_at"),
        };
        read_hex(inner, "fingerprint", file.fingerprint.hex, sizeof file.fingerprint.hex);
        read_hex(inner, "content", file.content.hex, sizeof file.content.hex);
        run_add_file(run, &file);
    }
}

static bool is_change(Json *pair)
{
    const char *path = json_text(json_at(pair, 0));
    const char *blob = json_text(json_at(pair, 1));
    return !text_is_empty(path) && blob && is_hex(blob);
}

static GArray *read_changes(KeyReader reader)
{
    if (is_null(reader, "changes"))
        return NULL;
    Json *pairs = read_typed(reader, "changes", json_type_array);
    for (size_t i = 0; i < json_length(pairs); i++)
        if (!is_change(json_at(pairs, i)))
            *reader.bad_key = "changes";
    return file_changes_from_json(pairs);
}

static void read_code(KeyReader reader, RunCode *code)
{
    code->commit = copy_text_or_null(reader, "commit");
    code->branch = copy_text_or_null(reader, "branch");
    code->committed_at = read_time(reader, "committed_at");
    read_hex(reader, "tree", code->tree.hex, sizeof code->tree.hex);
    code->dirty = read_bool(reader, "dirty");
    code->changes = read_changes(reader);
    code->packages = copy_text_or_null(reader, "packages");
    /* Outside a checkout `--commit HEAD` is stored as typed, and here it would name other code. */
    if (code->commit && !text_is_commit_id(code->commit)) {
        g_clear_pointer(&code->commit, g_free);
        code->dirty = true;
    }
}

static void read_extent(KeyReader reader, RunExtent *extent)
{
    extent->claimed_complete = read_bool(reader, "complete");
    extent->may_have_stopped_early = read_bool(reader, "may_have_stopped_early");
    extent->trimmed = read_bool(reader, "trimmed");
    extent->broken = copy_text_or_null(reader, "broken");
    extent->partial = copy_text_or_null(reader, "partial");
    extent->shard_count = (guint)read_number(reader, "shards", 0, MOST_SHARDS);
    if (json_member(reader.object, "before_trim"))
        extent->before_trim = mask_counts_from_json(read_typed(reader, "before_trim", json_type_array));
}

static RunKind read_kind(KeyReader reader)
{
    int kind = choose_word("kind", read_text(reader, "kind"), run_kind_names, NULL);
    if (kind >= 0)
        return (RunKind)kind;
    *reader.bad_key = "kind";
    return RUN_RESULTS;
}

Run *run_from_json(Json *root, GError **error)
{
    const char *bad_key = NULL;
    KeyReader reader = {.object = root, .bad_key = &bad_key};
    g_autoptr(Run) run = run_new();
    run->name = copy_text_or_null(reader, "name");
    run->kind = read_kind(reader);
    run->lifted = read_bool(reader, "lifted");
    run->config = g_intern_string(read_text(reader, "config"));
    read_facets(reader, "tags", run->tags);
    read_facets(reader, "shared_keys", run->shared_keys);
    run->times = (RunTimes){
        .first = read_time(reader, "first_at"),
        .last = read_time(reader, "last_at"),
        .stored = read_number(reader, "stored_at", 0, LATEST_TIME),
        .is_ahead = read_bool(reader, "is_ahead"),
    };
    read_code(reader, &run->code);
    read_extent(reader, &run->extent);
    read_files(reader, run);
    if (!bad_key)
        return g_steal_pointer(&run);
    error_set(error, "its header has a bad '%s'", bad_key);
    return NULL;
}
