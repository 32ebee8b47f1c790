#include "tensor/npy.h"

#include "tensor/npy_header.h"

#define MAGIC "\x93NUMPY"

enum { MAGIC_SIZE = sizeof MAGIC - 1, VERSION_SIZE = 2, CODE_POINT_SIZE = 4 };

bool npy_recognise(GBytes *file)
{
    size_t size;
    const void *bytes = g_bytes_get_data(file, &size);
    return size >= MAGIC_SIZE && memcmp(bytes, MAGIC, MAGIC_SIZE) == 0;
}

static bool read_header(GBytes *file, NpyHeader *header, size_t *data_start, GError **error)
{
    size_t size;
    size_t at = MAGIC_SIZE + VERSION_SIZE;
    const guint8 *bytes = g_bytes_get_data(file, &size);
    if (!npy_recognise(file))
        return fail(error, "it does not start as a .npy file does");
    if (size < at + sizeof(guint32))
        return fail(error, "the .npy header is truncated");
    unsigned major = bytes[MAGIC_SIZE];
    unsigned minor = bytes[MAGIC_SIZE + 1];
    if (major < 1 || major > 3 || minor)
        return fail(error, "version %u.%u of the .npy format is not supported", major, minor);
    ElementType length_type = major == 1 ? ELEMENT_UINT16 : ELEMENT_UINT32;
    const bool big_endian = false; /* whatever the order of the data is */
    size_t length = element_decode(length_type, bytes + at, 0, big_endian).magnitude;
    at += element_bits(length_type) / 8;
    if (length > size - at)
        return fail(error, "the .npy header is truncated");
    if (memchr(bytes + at, 0, length))
        return fail(error, "the .npy header is malformed");
    *data_start = at + length;
    g_autofree char *text = g_strndup((const char *)bytes + at, length);
    return npy_header_parse(text, header, error);
}

static bool append_string(GString *pool, const NpyHeader *header, const guint8 *item, GError **error)
{
    size_t size = header->item_size;
    if (!header->is_unicode) {
        g_string_append_len(pool, (const char *)item, (gssize)size);
        return true;
    }
    for (size_t i = 0; i < size / CODE_POINT_SIZE; i++) {
        gunichar c = (gunichar)element_decode(ELEMENT_UINT32, item, i, header->big_endian).magnitude;
        if (!g_unichar_validate(c))
            return fail(error, "a string holds U+%04X, which is not a character", c);
        g_string_append_unichar(pool, c);
    }
    return true;
}

static bool read_strings(Tensor *tensor, const NpyHeader *header, GBytes *data, GError **error)
{
    size_t size;
    const guint8 *items = g_bytes_get_data(data, &size);
    guint64 needed;
    if (!g_uint64_checked_mul(&needed, tensor->count, header->item_size))
        return fail(error, "the dimensions are too large: their product overflows");
    if (tensor->count && !header->item_size)
        return fail(error, "strings of width 0 are not supported");
    if (!tensor_check_size(tensor, needed, size, "bytes", error))
        return false;
    g_autoptr(GString) pool = g_string_new(NULL);
    tensor->string_ends = g_new(size_t, tensor->count);
    for (size_t i = 0; i < tensor->count; i++) {
        size_t start = pool->len;
        if (!append_string(pool, header, items + i * header->item_size, error))
            return false;
        /* NumPy pads with NULs. */
        while (pool->len > start && !pool->str[pool->len - 1])
            g_string_truncate(pool, pool->len - 1);
        tensor->string_ends[i] = pool->len;
    }
    tensor->data = g_string_free_to_bytes(g_steal_pointer(&pool));
    return true;
}

static bool read_numbers(Tensor *tensor, GBytes *data, GError **error)
{
    tensor->data = g_bytes_ref(data);
    return tensor_check_size(tensor, tensor_data_size(tensor), g_bytes_get_size(data), "bytes", error);
}

Tensor *npy_read(GBytes *file, GError **error)
{
    NpyHeader header = {0};
    size_t start = 0;
    if (!read_header(file, &header, &start, error))
        return NULL;
    g_autoptr(Tensor) tensor = tensor_new(header.type, header.dims, header.rank, error);
    if (!tensor)
        return NULL;
    tensor->big_endian = header.big_endian;
    tensor->fortran_order = header.fortran_order;
    g_autoptr(GBytes) data = g_bytes_new_from_bytes(file, start, g_bytes_get_size(file) - start);
    bool ok;
    if (header.type == ELEMENT_STRING)
        ok = read_strings(tensor, &header, data, error);
    else
        ok = read_numbers(tensor, data, error);
    return ok ? g_steal_pointer(&tensor) : NULL;
}
