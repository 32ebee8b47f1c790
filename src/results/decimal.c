#include "results/decimal.h"

#include <glib.h>
#include <stdbool.h>

double decimal_parse_short(const char *text)
{
    const int most_characters = 15;
    if (!g_ascii_isdigit(*text))
        return -1;
    guint64 digits = 0;
    guint64 scale = 1;
    bool is_past_point = false;
    for (int i = 0; text[i]; i++) {
        if (i == most_characters)
            return -1;
        if (text[i] == '.' && !is_past_point) {
            is_past_point = true;
            continue;
        }
        if (!g_ascii_isdigit(text[i]))
            return -1;
        digits = digits * 10 + (guint64)(text[i] - '0');
        if (is_past_point)
            scale *= 10;
    }
    return (double)digits / (double)scale;
}
