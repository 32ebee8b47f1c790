/* Neighbours mostly start alike, so each text is written without the start that it shares with the last. */
#include "store/name_file.h"

#include "base/file.h"
#include "base/lanes.h"
#include "base/quick_string.h"

typedef struct {
    guint32 shared_length;
    guint32 own_length;
} TextHeading;

/* Before the bytes of a test's identity, and the heading and bytes of its address if it has one. */
typedef struct {
    TextHeading id;
    guint32 suite_length : 31;
    guint32 has_address : 1;
} TestHeading;

struct NameFile {
    FILE *file; /* NULL until it is needed */
    GString *unwritten;
    GString *id, *suite, *address; /* the last that were appended or read */
    char buffer[SCRATCH_BUFFER_BYTES];
};

NameFile *name_file_new(void)
{
    NameFile *names = g_new0(NameFile, 1);
    names->unwritten = g_string_new(NULL);
    names->id = g_string_new(NULL);
    names->suite = g_string_new(NULL);
    names->address = g_string_new(NULL);
    return names;
}

void name_file_free(NameFile *names)
{
    if (names->file)
        fclose(names->file);
    g_string_free(names->unwritten, TRUE);
    g_string_free(names->id, TRUE);
    g_string_free(names->suite, TRUE);
    g_string_free(names->address, TRUE);
    g_free(names);
}

static bool write_out(NameFile *names, GError **error)
{
    if (!names->file)
        names->file = file_open_scratch(names->buffer, error);
    if (!names->file)
        return false;
    if (fwrite(names->unwritten->str, 1, names->unwritten->len, names->file) != names->unwritten->len)
        return file_fail_scratch(error);
    g_string_truncate(names->unwritten, 0);
    return true;
}

/* Makes `last` the text, and tells what that took. */
static TextHeading move_on(GString *last, const char *text)
{
    size_t length = strlen(text);
    size_t shared = lanes_shared_length(last->str, text, MIN(last->len, length));
    string_assign(last, text, length);
    return (TextHeading){.shared_length = (guint32)shared, .own_length = (guint32)(length - shared)};
}

bool name_file_append(NameFile *names, const Test *test, GError **error)
{
    TestHeading heading = {
        .id = move_on(names->id, test->id),
        .suite_length = (guint32)strlen(test->suite),
        .has_address = test->address != NULL,
    };
    string_append(names->unwritten, &heading, sizeof heading);
    string_append(names->unwritten, test->id + heading.id.shared_length, heading.id.own_length);
    if (test->address) {
        TextHeading address = move_on(names->address, test->address);
        string_append(names->unwritten, &address, sizeof address);
        string_append(names->unwritten, test->address + address.shared_length, address.own_length);
    }
    return names->unwritten->len < SCRATCH_BUFFER_BYTES || write_out(names, error);
}

bool name_file_rewind(NameFile *names, GError **error)
{
    if (!write_out(names, error))
        return false;
    if (fflush(names->file) != 0 || fseek(names->file, 0, SEEK_SET) != 0)
        return file_fail_scratch(error);
    return true;
}

static bool get(NameFile *names, void *bytes, size_t size)
{
    return fread_unlocked(bytes, 1, size, names->file) == size;
}

static bool get_text(NameFile *names, TextHeading heading, GString *last)
{
    char *text = string_resize(last, (size_t)heading.shared_length + heading.own_length);
    return get(names, text + heading.shared_length, heading.own_length);
}

static bool get_address(NameFile *names)
{
    TextHeading heading;
    return get(names, &heading, sizeof heading) && get_text(names, heading, names->address);
}

bool name_file_read(NameFile *names, Test *test, GError **error)
{
    TestHeading heading;
    if (!get(names, &heading, sizeof heading) || !get_text(names, heading.id, names->id))
        return file_fail_scratch(error);
    if (heading.has_address && !get_address(names))
        return file_fail_scratch(error);
    const char *id = names->id->str;
    string_assign(names->suite, id, heading.suite_length);
    *test = (Test){
        .id = id,
        .suite = names->suite->str,
        .name = heading.suite_length ? id + heading.suite_length + strlen("::") : id,
        .address = heading.has_address ? names->address->str : NULL,
    };
    return true;
}
