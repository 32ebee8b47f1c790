#include "base/size.h"

bool size_parse(const char *text, guint64 *bytes, GError **error)
{
    const double most = 0x1p60;
    char *unit = NULL;
    double amount = g_ascii_strtod(text, &unit);
    unit += strspn(unit, " ");
    if (g_regex_match_simple("^\\d+(?:\\.\\d+)? *(?:[KMGT](?:i?B)?)?$", text, G_REGEX_CASELESS | G_REGEX_RAW,
                             0)) {
        for (const char *step = "KMGT"; *unit && strchr(step, g_ascii_toupper(*unit)); step++)
            amount *= 1024;
        if (amount >= (double)MEBIBYTE && amount < most) {
            *bytes = (guint64)amount;
            return true;
        }
    }
    return fail(error, "'%s' is not a size of 1M or more, such as 512M or 4G", text);
}

char *size_describe(guint64 bytes)
{
    if (bytes < GIBIBYTE)
        return g_strdup_printf("%.4g MiB", (double)bytes / (double)MEBIBYTE);
    return g_strdup_printf("%.4g GiB", (double)bytes / (double)GIBIBYTE);
}
