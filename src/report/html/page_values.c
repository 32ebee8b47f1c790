#include "report/html/page_values.h"

#include "base/text.h"

Json *page_text(const char *text)
{
    if (!text)
        return NULL;
    g_autoptr(GString) printable = g_string_new(NULL);
    g_auto(GStrv) lines = strpbrk(text, "\r\n") ? text_lines(text) : NULL;
    if (!lines)
        text_append_printable(printable, text);
    for (char **line = lines; line && *line; line++) {
        if (line != lines)
            g_string_append_c(printable, '\n');
        text_append_printable(printable, g_strdelimit(*line, "\t", ' '));
    }
    return json_from_text(printable->str);
}

void page_set_text(Json *object, const char *key, const char *text)
{
    json_object_object_add(object, key, page_text(text));
}

void page_take_text(Json *object, const char *key, char *text)
{
    page_set_text(object, key, text);
    g_free(text);
}

static void free_text(Json *value G_GNUC_UNUSED, void *text)
{
    g_free(text);
}

Json *page_numbers(const GArray *numbers)
{
    GString *text = g_string_new("[");
    for (guint i = 0; i < numbers->len; i++) {
        char digits[16];
        g_snprintf(digits, sizeof digits, "%s%u", i ? "," : "", g_array_index(numbers, guint32, i));
        g_string_append(text, digits);
    }
    g_string_append_c(text, ']');
    Json *array = json_object_new_array();
    json_object_set_serializer(array, json_object_userdata_to_json_string, g_string_free(text, FALSE),
                               free_text);
    return array;
}
