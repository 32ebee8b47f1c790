#include "model/match/printed_items.h"

#include <string.h>

bool printed_is_quote(char c)
{
    return c == '\'' || c == '"';
}

bool printed_is_opening_bracket(char c)
{
    return c == '(' || c == '[' || c == '{';
}

static bool is_closing_bracket(char c)
{
    return c == ')' || c == ']' || c == '}';
}

/* Steps over a whole string, a whole Tensor<...>, or else one byte. */
static const char *step_over(const char *at)
{
    if (printed_is_quote(*at)) {
        char quote = *at;
        for (at++; *at && *at != quote; at++)
            if (at[0] == '\\' && at[1])
                at++;
    } else if (g_str_has_prefix(at, "Tensor<")) {
        /* Elsewhere '<' may be an operator, so it does not count as a bracket. */
        at += strcspn(at, ">");
    }
    return *at ? at + 1 : at;
}

const char *printed_find_item_end(const char *at, char separator)
{
    int depth = 0;
    for (; *at; at = step_over(at)) {
        if (depth == 0 && (*at == separator || is_closing_bracket(*at)))
            break;
        if (printed_is_opening_bracket(*at))
            depth++;
        else if (is_closing_bracket(*at))
            depth--;
    }
    return at;
}

GPtrArray *printed_split_items(const char *text, bool *whole)
{
    GPtrArray *items = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    const char *end = text;
    do {
        const char *start = end + 1 + strspn(end + 1, " \n");
        end = printed_find_item_end(start, ',');
        if (*end && end > start)
            g_ptr_array_add(items, g_strchomp(g_strndup(start, (size_t)(end - start))));
    } while (*end == ',');
    *whole = *end != '\0';
    return items;
}
