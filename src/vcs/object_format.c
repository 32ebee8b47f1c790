#include "vcs/object_format.h"

enum { SHA1_DIGITS = 40, SHA256_DIGITS = 64 };

ObjectId object_id_from_bytes(const guint8 *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    ObjectId id = {0};
    for (size_t i = 0; i < size; i++) {
        id.hex[2 * i] = digits[bytes[i] / 16];
        id.hex[2 * i + 1] = digits[bytes[i] % 16];
    }
    return id;
}

void object_id_append_bytes(const ObjectId *id, GString *bytes)
{
    for (const char *pair = id->hex; *pair; pair += 2)
        g_string_append_c(bytes, (char)(g_ascii_xdigit_value(pair[0]) * 16 + g_ascii_xdigit_value(pair[1])));
}

bool object_id_parse(const char *text, size_t length, ObjectId *id)
{
    size_t digits = 0;
    while (digits < length && g_ascii_isxdigit(text[digits]))
        digits++;
    if (digits != SHA1_DIGITS && digits != SHA256_DIGITS)
        return false;
    *id = (ObjectId){0};
    /* This bit makes a letter lower case, and every digit has it already. */
    for (size_t i = 0; i < digits; i++)
        id->hex[i] = (char)(text[i] | 0x20);
    return true;
}

ObjectId object_id_compute(GChecksumType hash, const char *type, const char *content, size_t size)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(hash);
    g_autofree char *header = g_strdup_printf("%s %zu", type, size);
    g_checksum_update(checksum, (const guchar *)header, (gssize)strlen(header) + 1);
    g_checksum_update(checksum, (const guchar *)content, (gssize)size);
    return object_id_from(g_checksum_get_string(checksum));
}
