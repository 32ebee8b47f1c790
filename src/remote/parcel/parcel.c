#include "remote/parcel/parcel.h"

#include "base/digest.h"
#include "base/size.h"

const char *const parcel_part_names[PART_COUNT] = {
    [PART_HEADER] = "run.json", [PART_ENTRIES] = "entries", [PART_TESTS] = "tests",
    [PART_RESULTS] = "results", [PART_FACETS] = "facets",   [PART_FAILURES] = "failures",
    [PART_MASKS] = "masks",
};

Parcel *parcel_new(const char *name)
{
    Parcel *parcel = g_new0(Parcel, 1);
    parcel->name = g_strdup(name);
    return parcel;
}

void parcel_free(Parcel *parcel)
{
    for (int part = 0; part < PART_COUNT; part++)
        g_clear_pointer(&parcel->parts[part], g_bytes_unref);
    g_free(parcel->name);
    g_free(parcel);
}

size_t parcel_size(const Parcel *parcel)
{
    size_t size = 0;
    for (int part = 0; part < PART_COUNT; part++)
        size += g_bytes_get_size(parcel->parts[part]);
    return size;
}

char *parcel_make_name(gint64 stored_at, GBytes *header)
{
    Digest digest = digest_bytes(g_bytes_get_data(header, NULL), g_bytes_get_size(header));
    return g_strdup_printf("%016" G_GINT64_FORMAT "-%s", stored_at, digest.hex);
}

gint64 parcel_name_time(const char *name)
{
    return g_ascii_strtoll(name, NULL, 10);
}

bool parcel_name_is_valid(const char *name)
{
    enum { TIME_DIGITS = 16, DIGEST_DIGITS = 32 };
    if (strspn(name, "0123456789") != TIME_DIGITS || name[TIME_DIGITS] != '-')
        return false;
    const char *digest = name + TIME_DIGITS + 1;
    return strspn(digest, "0123456789abcdef") == DIGEST_DIGITS && !digest[DIGEST_DIGITS];
}

bool parcel_check_size(ParcelPart part, guint64 size, GError **error)
{
    guint64 most_mebibytes = part == PART_HEADER ? 32 : 256;
    if (size <= most_mebibytes * MEBIBYTE)
        return true;
    return fail(error, "its part '%s' is past the limit of %" G_GUINT64_FORMAT " MiB",
                parcel_part_names[part], most_mebibytes);
}
