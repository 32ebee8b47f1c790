/* Opening a history: telling ours from other databases, and migrating it. */
#include "base/embedded.h"
#include "store/sqlite/headers.h"
#include "store/sqlite/sql.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* "unsk" */
enum { APPLICATION_ID = 0x756e736b, LOCK_WAIT_MS = 10 * 60 * 1000, FIRST_VERSION_WITH_COUNTS = 3 };

#define FOREIGN "not an unskip history: it is another program's database"

/* schema/NNN-name.sql takes a history from version NNN - 1 to NNN. */
static const char *migration_to(gint64 version)
{
    g_autofree char *prefix = g_strdup_printf("schema/%03" G_GINT64_FORMAT "-", version);
    return embedded_text_by_prefix(prefix);
}

static gint64 checked_version(Store *store)
{
    gint64 version = sql_run(store, "PRAGMA user_version", "");
    bool ours = sql_run(store, "PRAGMA application_id", "") == APPLICATION_ID;
    bool blank = !version && !sql_run(store, "SELECT count(*) FROM sqlite_schema", "");
    if (!store->error && !ours && !blank)
        error_set(&store->error, FOREIGN);
    if (!store->error && version && !migration_to(version))
        error_set(&store->error,
                  "the history has format %" G_GINT64_FORMAT
                  ", from a newer unskip; upgrade unskip to use it",
                  version);
    return version;
}

static void migrate(Store *store, gint64 version)
{
    bool lacks_counts = version < FIRST_VERSION_WITH_COUNTS;
    while (migration_to(++version)) {
        g_autofree char *stamp = g_strdup_printf(
            "PRAGMA application_id = %d; PRAGMA user_version = %" G_GINT64_FORMAT, APPLICATION_ID, version);
        sql_script(store, migration_to(version));
        sql_script(store, stamp);
    }
    if (lacks_counts)
        headers_fill_counts(store);
}

static void finalize_statement(void *statement)
{
    sqlite3_finalize(statement);
}

/* A reader changes nothing, so it migrates a private copy. SQLite spills one with no name to a temporary
 * file. */
static void move_to_copy(Store *store)
{
    sqlite3 *copy;
    sqlite3_open("", &copy);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->db, "main");
    sqlite3_backup_step(backup, -1);
    if (sqlite3_backup_finish(backup) != SQLITE_OK)
        sql_damaged(store, sqlite3_errmsg(copy));
    g_hash_table_remove_all(store->statements);
    sqlite3_close(store->db);
    store->db = copy;
}

/* SQLite would wait for ever on a pipe, and overwrite a file of one byte. */
static bool check_path(const char *path, bool *exists, GError **error)
{
    struct stat status;
    *exists = stat(path, &status) == 0;
    if (!*exists)
        return errno == ENOENT || fail_at(error, path, 0, "cannot open the history: %s", g_strerror(errno));
    return (S_ISREG(status.st_mode) && status.st_size != 1) ||
           fail_at(error, path, 0, "not an unskip history: %s",
                   S_ISDIR(status.st_mode) ? "it is a folder" : "file is not a database");
}

/* Merely asking a database with a write-ahead log whose it is would fold the log into it. The header is read
 * through SQLite's descriptor, since closing another would drop this process's locks. */
static void check_header(Store *store)
{
    enum { WRITE_VERSION_AT = 18, WRITE_AHEAD = 2, APPLICATION_ID_AT = 68 };
    static const char magic[] = "SQLite format 3";
    char header[100];
    guint32 id;
    sqlite3_file *file = NULL;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (!file || !file->pMethods || file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK ||
        memcmp(header, magic, sizeof magic) != 0)
        return;
    memcpy(&id, header + APPLICATION_ID_AT, sizeof id);
    if (GUINT32_FROM_BE(id) != APPLICATION_ID && (id || header[WRITE_VERSION_AT] == WRITE_AHEAD))
        error_set(&store->error, FOREIGN);
}

/* SQLite tries again without creating the file, which hides the first cause. */
static const char *why_not_opened(const Store *store)
{
    int cause = sqlite3_system_errno(store->db);
    g_autofree char *folder = g_path_get_dirname(store->path);
    if (cause != ENOENT)
        return g_strerror(cause);
    return access(folder, W_OK) == 0 ? "the disk may be full" : "its folder is read-only";
}

Store *store_open(const char *path, StoreMode mode, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->mode = mode;
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    bool exists;
    if (!check_path(path, &exists, error))
        return NULL;
    bool absent = mode == STORE_READ && !exists;
    /* The "./" keeps SQLite from reading a name as a URI or as ":memory:". */
    g_autofree char *file =
        absent ? g_strdup(":memory:") : g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(file, &store->db, flags, NULL) != SQLITE_OK)
        error_set(&store->error, "cannot %s the history: %s", exists ? "open" : "make",
                  why_not_opened(store));
    else
        check_header(store);
    sqlite3_busy_timeout(store->db, LOCK_WAIT_MS);
    /* Failure texts fill larger pages better, and take fewer calls to write. This does not change a file. */
    if (mode == STORE_WRITE)
        sql_script(store, "PRAGMA page_size = 16384");
    sql_script(store, mode == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
    gint64 version = checked_version(store);
    /* The copy is made under the lock, or a writer could migrate the file first. */
    if (mode == STORE_READ && !store->error && migration_to(version + 1))
        move_to_copy(store);
    else if (mode == STORE_READ)
        sql_script(store, "COMMIT");
    migrate(store, version);
    return sql_check(store, error) ? g_steal_pointer(&store) : NULL;
}

bool store_commit(Store *store, GError **error)
{
    sql_script(store, "COMMIT");
    return sql_check(store, error);
}

void store_free(Store *store)
{
    if (!store)
        return;
    g_hash_table_unref(store->statements);
    sqlite3_close(store->db);
    g_clear_error(&store->error);
    g_free(store->path);
    g_free(store);
}
