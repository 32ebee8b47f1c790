#include "remote/postgres/upload.h"

#include "base/embedded.h"
#include "remote/parcel/unpack.h"
#include "remote/postgres/block.h"
#include "remote/postgres/bulk_copy.h"
#include "remote/postgres/migrations.h"
#include "remote/postgres/run_outline.h"

enum { ROWS_IN_BLOCK = 4096 };

/* A parcel that the server lacked. */
typedef struct {
    guint64 id;
    const Run *run;
} NewParcel;

typedef struct {
    const ScopedConnection *server;
    const Registry *registry;
    Glossary *glossary;
    GArray *new_parcels;
} Upload;

bool upload_begin(const ScopedConnection *server, GError **error)
{
    Statement lock = {
        .sql = "INSERT INTO unskip.scope VALUES ($1)"
               " ON CONFLICT (name) DO UPDATE SET was_trimmed = scope.was_trimmed",
        .parameters = {parameter_text(server->scope)},
    };
    return migrations_begin_writing(server->connection, error) &&
           connection_tell(server->connection, &lock, error);
}

static bool renumber_tests(const Upload *upload, const GPtrArray *runs, GError **error)
{
    g_autofree guint32 *numbers =
        test_table_intern(upload->server, upload->glossary->names, upload->registry->rules, error);
    for (guint r = 0; numbers && r < runs->len; r++) {
        GArray *rows = ((Run *)runs->pdata[r])->rows;
        for (guint i = 0; i < rows->len; i++)
            rows_at(rows, i)->test = numbers[rows_at(rows, i)->test];
        rows_fold(rows);
    }
    return numbers != NULL;
}

static Parameter part_parameter(const Parcel *parcel, ParcelPart part)
{
    return parameter_bytes(g_bytes_get_data(parcel->parts[part], NULL),
                           g_bytes_get_size(parcel->parts[part]));
}

static Json *list_labels(const Registry *registry)
{
    Json *array = json_object_new_array();
    g_autoptr(GList) labels = g_hash_table_get_keys(registry->policy.labels);
    for (const GList *label = labels; label; label = label->next)
        json_object_array_add(array, json_from_text(label->data));
    return array;
}

static bool add_parcel(const Upload *upload, const Parcel *parcel, const Run *run, GError **error)
{
    Parameter header = part_parameter(parcel, PART_HEADER);
    g_autofree char *valid_header = g_utf8_make_valid(header.value, (gssize)header.size);
    g_autoptr(GString) outline = run_outline_pack(parcel->name, run, upload->glossary->names);
    g_autoptr(Json) labels = list_labels(upload->registry);
    Statement statement = {
        .sql = embedded_text("src/remote/postgres/sql/add_parcel.sql"),
        .parameters = {parameter_text(upload->server->scope), parameter_text(parcel->name), header,
                       part_parameter(parcel, PART_ENTRIES), parameter_bytes(outline->str, outline->len),
                       parameter_text(valid_header), parameter_text(json_line(labels)),
                       part_parameter(parcel, PART_MASKS)},
    };
    g_autoptr(Answer) answer = connection_ask(upload->server->connection, &statement, error);
    if (answer && answer_row_count(answer)) {
        NewParcel added = {.id = answer_number(answer, 0, 0), .run = run};
        g_array_append_val(upload->new_parcels, added);
    }
    return answer != NULL;
}

static void copy_block(BulkCopy *copy, const NewParcel *parcel, guint position, guint count)
{
    enum { TESTS, STATES, FACETS, FAILURES, TIMES, ARRAY_COUNT };
    static const SqlInteger types[ARRAY_COUNT] = {
        [TESTS] = SQL_INTEGER,    [STATES] = SQL_SMALLINT, [FACETS] = SQL_INTEGER,
        [FAILURES] = SQL_INTEGER, [TIMES] = SQL_BIGINT,
    };
    guint64 arrays[ARRAY_COUNT][ROWS_IN_BLOCK];
    const Row *rows = run_row(parcel->run, position);
    for (guint i = 0; i < count; i++) {
        arrays[TESTS][i] = rows[i].test;
        arrays[STATES][i] = rows[i].outcome + (guint64)rows[i].marks * BLOCK_MARKS_STEP;
        arrays[FACETS][i] = rows[i].facets;
        arrays[FAILURES][i] = rows[i].failure;
        arrays[TIMES][i] = duration_to_stored(rows[i].duration);
    }
    bulk_copy_start_row(copy);
    bulk_copy_add_integer(copy, SQL_BIGINT, parcel->id);
    bulk_copy_add_integer(copy, SQL_INTEGER, position);
    bulk_copy_add_integer(copy, SQL_INTEGER, count);
    bulk_copy_add_integer(copy, SQL_INTEGER, rows[0].test);
    bulk_copy_add_integer(copy, SQL_INTEGER, rows[count - 1].test);
    for (int array = 0; array < ARRAY_COUNT; array++)
        bulk_copy_add_array(copy, types[array], arrays[array], count);
}

static void copy_blocks(BulkCopy *copy, const NewParcel *parcel, const Glossary *glossary G_GNUC_UNUSED)
{
    guint count = parcel->run->rows->len;
    for (guint position = 0; position < count; position += ROWS_IN_BLOCK)
        copy_block(copy, parcel, position, MIN(ROWS_IN_BLOCK, count - position));
}

/* Starts a row for a facet set or a failure, unless `number` is none or has had one. */
static bool start_numbered_row(BulkCopy *copy, const NewParcel *parcel, guint32 number, GHashTable *copied)
{
    if (!number || !g_hash_table_add(copied, GUINT_TO_POINTER(number)))
        return false;
    bulk_copy_start_row(copy);
    bulk_copy_add_integer(copy, SQL_BIGINT, parcel->id);
    bulk_copy_add_integer(copy, SQL_INTEGER, number);
    return true;
}

static void copy_facet_sets(BulkCopy *copy, const NewParcel *parcel, const Glossary *glossary)
{
    g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < parcel->run->rows->len; i++) {
        guint32 number = run_row(parcel->run, i)->facets;
        if (!start_numbered_row(copy, parcel, number, copied))
            continue;
        g_autoptr(Json) object = facets_to_json(history_facets(glossary->names, number));
        const char *json = json_line(object);
        bulk_copy_add_text(copy, json);
        bulk_copy_add_bytes(copy, g_utf8_validate(json, -1, NULL) ? NULL : json, strlen(json) + 1);
    }
}

static void copy_failures(BulkCopy *copy, const NewParcel *parcel, const Glossary *glossary)
{
    g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < parcel->run->rows->len; i++) {
        guint32 number = run_row(parcel->run, i)->failure;
        if (!start_numbered_row(copy, parcel, number, copied))
            continue;
        bulk_copy_add_text(copy, glossary_failure(glossary, number)->message);
        bulk_copy_add_text(copy, glossary_failure(glossary, number)->text);
    }
}

static bool fill_tables(const Upload *upload, GError **error)
{
    static const struct {
        const char *name;
        int column_count;
        void (*copy_rows)(BulkCopy *copy, const NewParcel *parcel, const Glossary *glossary);
    } tables[] = {
        {.name = "unskip.block", .column_count = 10, .copy_rows = copy_blocks},
        {.name = "unskip.facet_set", .column_count = 4, .copy_rows = copy_facet_sets},
        {.name = "unskip.failure", .column_count = 4, .copy_rows = copy_failures},
    };
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        BulkCopy *copy =
            bulk_copy_start(upload->server->connection, tables[t].name, tables[t].column_count, error);
        if (!copy)
            return false;
        for (guint i = 0; i < upload->new_parcels->len; i++)
            tables[t].copy_rows(copy, &g_array_index(upload->new_parcels, NewParcel, i), upload->glossary);
        if (!bulk_copy_finish(copy, error))
            return false;
    }
    return true;
}

bool upload_parcels(const ScopedConnection *server, const GPtrArray *parcels, const Registry *registry,
                    GError **error)
{
    g_autoptr(Glossary) glossary = glossary_new();
    g_autoptr(GPtrArray) runs = runs_new();
    for (guint i = 0; i < parcels->len; i++) {
        Run *run = parcel_unpack(parcels->pdata[i], glossary, error);
        if (!run)
            return false;
        g_ptr_array_add(runs, run);
    }
    g_autoptr(GArray) new_parcels = g_array_new(FALSE, FALSE, sizeof(NewParcel));
    Upload upload = {
        .server = server, .registry = registry, .glossary = glossary, .new_parcels = new_parcels};
    if (!upload_begin(server, error) || !renumber_tests(&upload, runs, error))
        return false;
    for (guint i = 0; i < parcels->len; i++)
        if (!add_parcel(&upload, parcels->pdata[i], runs->pdata[i], error))
            return false;
    return fill_tables(&upload, error) && connection_run(server->connection, "COMMIT", error);
}
