#include "model/match/outline.h"

#include <string.h>

/* Stands for `^` until a way is complete. No UTF-8 text has this byte either. */
#define START "\xfe"

enum {
    MOST_COMBINED_WAYS = 16, /* of several groups in a row */
    MOST_WAYS_OF_GROUP = 4096,
};

typedef enum { REPEAT_ONCE, REPEAT_OPTIONAL, REPEAT_ANY, REPEAT_AT_LEAST_ONCE } Repeat;

typedef struct {
    const char *at;
    bool is_unsure;
    bool has_dot_star;
    bool needs_backtracking;
} RegexReader;

/* Ways are arrays of GString while they grow. */
static GPtrArray *read_alternatives(RegexReader *reader);

static void way_free(void *way)
{
    g_string_free(way, TRUE);
}

static GPtrArray *ways_new(const char *only_way)
{
    GPtrArray *ways = g_ptr_array_new_with_free_func(way_free);
    if (only_way)
        g_ptr_array_add(ways, g_string_new(only_way));
    return ways;
}

static void append_text(GPtrArray *ways, const char *text, size_t length)
{
    for (guint i = 0; i < ways->len; i++)
        g_string_append_len(ways->pdata[i], text, (gssize)length);
}

static void append_gap(GPtrArray *ways)
{
    append_text(ways, OUTLINE_GAP, 1);
}

static void append_each(GPtrArray *ways, const GPtrArray *endings)
{
    guint count = ways->len;
    guint most = count == 1 ? MOST_WAYS_OF_GROUP : MOST_COMBINED_WAYS;
    if (endings->len > 1 && (guint64)count * endings->len > most) {
        append_gap(ways);
        return;
    }
    for (guint i = 0; i < count; i++) {
        GString *way = ways->pdata[i];
        for (guint j = 1; j < endings->len; j++)
            g_ptr_array_add(ways,
                            g_string_append(g_string_new(way->str), ((GString *)endings->pdata[j])->str));
        g_string_append(way, ((GString *)endings->pdata[0])->str);
    }
}

static bool take(RegexReader *reader, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(reader->at, text, length) != 0)
        return false;
    reader->at += length;
    return true;
}

/* Reads no further, since the rest could mean anything. */
static void give_up(RegexReader *reader)
{
    reader->is_unsure = true;
    reader->at = "";
}

static bool is_one_of(char c, const char *choices)
{
    return c && strchr(choices, c);
}

/* Other braces are plain text. Versions of PCRE differ on some of these, such as `{,3}`. */
static bool may_be_count(const char *at)
{
    return *at == '{' && at[1 + strspn(at + 1, G_CSET_DIGITS ", \t")] == '}';
}

static Repeat read_count(RegexReader *reader)
{
    const char *count = reader->at + 1;
    size_t digits = strspn(count, G_CSET_DIGITS);
    const char *end = count + digits;
    if (*end == ',')
        end += 1 + strspn(end + 1, G_CSET_DIGITS);
    if (!digits || *end != '}') {
        give_up(reader);
        return REPEAT_ANY;
    }
    reader->at = end + 1;
    return strspn(count, "0") == digits ? REPEAT_ANY : REPEAT_AT_LEAST_ONCE;
}

static Repeat read_repeat(RegexReader *reader)
{
    Repeat repeat;
    if (may_be_count(reader->at))
        repeat = read_count(reader);
    else if (take(reader, "?"))
        repeat = REPEAT_OPTIONAL;
    else if (take(reader, "*"))
        repeat = REPEAT_ANY;
    else if (take(reader, "+"))
        repeat = REPEAT_AT_LEAST_ONCE;
    else
        return REPEAT_ONCE;
    if (take(reader, "+"))
        reader->needs_backtracking = true;
    else
        take(reader, "?");
    return repeat;
}

/* Adds what the last item stands for, as often as it must occur. */
static Repeat append_repeated(RegexReader *reader, GPtrArray *ways, const char *text, size_t length)
{
    Repeat repeat = read_repeat(reader);
    if (repeat == REPEAT_ONCE || repeat == REPEAT_AT_LEAST_ONCE)
        append_text(ways, text, length);
    if (repeat != REPEAT_ONCE)
        append_gap(ways);
    return repeat;
}

static void skip_class(RegexReader *reader)
{
    take(reader, "^");
    take(reader, "]");
    while (!reader->is_unsure && !take(reader, "]")) {
        const char *at = reader->at;
        bool is_escape = at[0] == '\\';
        bool may_hide_bracket = is_escape && (!at[1] || is_one_of(at[1], "QEc"));
        bool may_be_named_class = at[0] == '[' && is_one_of(at[1], ":.=");
        if (!at[0] || may_hide_bracket || may_be_named_class)
            give_up(reader);
        else
            reader->at += is_escape ? 2 : 1;
    }
}

static void read_escape(RegexReader *reader, GPtrArray *ways)
{
    const char *escaped = reader->at;
    if (!g_ascii_ispunct(*escaped) && !is_one_of(*escaped, " AbBzZdDsSwWhHvVnrt")) {
        give_up(reader);
        return;
    }
    reader->at++;
    if (*escaped == 'A')
        append_repeated(reader, ways, START, 1);
    else if (is_one_of(*escaped, "bBzZ"))
        append_repeated(reader, ways, "", 0);
    else if (g_ascii_isalpha(*escaped))
        append_repeated(reader, ways, OUTLINE_GAP, 1);
    else
        append_repeated(reader, ways, escaped, 1);
}

/* What may follow the parenthesis of a group whose text is part of the match. */
static void skip_group_heading(RegexReader *reader)
{
    if (take(reader, "?:") || take(reader, "?s:"))
        return;
    if (take(reader, "?>")) {
        reader->needs_backtracking = true;
    } else if (take(reader, "?<") || take(reader, "?P<")) {
        reader->at += strspn(reader->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        if (!take(reader, ">"))
            give_up(reader);
    } else if (is_one_of(*reader->at, "?*")) {
        give_up(reader);
    }
}

static void read_group(RegexReader *reader, GPtrArray *ways)
{
    /* This flag only lets a dot match a line break. */
    if (take(reader, "?s)"))
        return;
    bool looks_around =
        take(reader, "?=") || take(reader, "?!") || take(reader, "?<=") || take(reader, "?<!");
    if (!looks_around)
        skip_group_heading(reader);
    g_autoptr(GPtrArray) inside = read_alternatives(reader);
    if (!take(reader, ")"))
        give_up(reader);
    Repeat repeat = read_repeat(reader);
    if (looks_around || repeat == REPEAT_ANY || repeat == REPEAT_AT_LEAST_ONCE)
        reader->needs_backtracking = true;
    if (looks_around)
        return;
    if (repeat == REPEAT_ONCE || repeat == REPEAT_AT_LEAST_ONCE)
        append_each(ways, inside);
    if (repeat != REPEAT_ONCE)
        append_gap(ways);
}

static void read_dot(RegexReader *reader, GPtrArray *ways)
{
    char next = *reader->at;
    Repeat repeat = append_repeated(reader, ways, OUTLINE_GAP, 1);
    if (next == '*')
        reader->has_dot_star = true;
    else if (repeat == REPEAT_ANY || repeat == REPEAT_AT_LEAST_ONCE)
        reader->needs_backtracking = true;
}

static void read_plain_text(RegexReader *reader, GPtrArray *ways)
{
    const char *start = reader->at;
    reader->at += 1 + strcspn(start + 1, "\\^$.[|()?*+{");
    /* A repeat would apply to the last character alone. */
    const char *last = g_utf8_prev_char(reader->at);
    append_text(ways, start, (size_t)(last - start));
    append_repeated(reader, ways, last, (size_t)(reader->at - last));
}

static void read_item(RegexReader *reader, GPtrArray *ways)
{
    if (is_one_of(*reader->at, "?*+") || may_be_count(reader->at)) {
        give_up(reader);
    } else if (take(reader, "(")) {
        read_group(reader, ways);
    } else if (take(reader, "\\")) {
        read_escape(reader, ways);
    } else if (take(reader, ".")) {
        read_dot(reader, ways);
    } else if (take(reader, "[")) {
        skip_class(reader);
        append_repeated(reader, ways, OUTLINE_GAP, 1);
    } else if (take(reader, "^")) {
        append_repeated(reader, ways, START, 1);
    } else if (take(reader, "$")) {
        append_repeated(reader, ways, "", 0);
    } else {
        read_plain_text(reader, ways);
    }
}

static GPtrArray *read_alternatives(RegexReader *reader)
{
    GPtrArray *all = ways_new(NULL);
    do {
        GPtrArray *ways = ways_new("");
        while (*reader->at && !is_one_of(*reader->at, "|)"))
            read_item(reader, ways);
        g_ptr_array_extend_and_steal(all, ways);
    } while (take(reader, "|"));
    return all;
}

/* Whatever stands before a `^` can only match the empty text. */
static char *complete_way(const GString *way)
{
    const char *start = strrchr(way->str, *START);
    return start ? g_strdup(start + 1) : g_strconcat(OUTLINE_GAP, way->str, NULL);
}

RegexOutline outline_of_regex(const char *regex)
{
    RegexReader reader = {.at = regex};
    g_autoptr(GPtrArray) ways = read_alternatives(&reader);
    if (reader.is_unsure)
        return (RegexOutline){.ways = g_strdupv((char *[]){"", NULL})};
    RegexOutline outline = {
        .ways = g_new0(char *, ways->len + 1),
        .is_chain = reader.has_dot_star && !reader.needs_backtracking,
    };
    for (guint i = 0; i < ways->len; i++)
        outline.ways[i] = complete_way(ways->pdata[i]);
    return outline;
}

static bool way_fits(const char *way, const char *value, const char *end)
{
    size_t length = strcspn(way, OUTLINE_GAP);
    if (strncmp(way, value, length) != 0)
        return false;
    while (value && way[length]) {
        value += length;
        way += length + 1;
        length = strcspn(way, OUTLINE_GAP);
        value = memmem(value, (size_t)(end - value), way, length);
    }
    return value != NULL;
}

bool outline_fits(char *const *ways, const char *value)
{
    const char *end = value + strlen(value);
    for (; *ways; ways++)
        if (way_fits(*ways, value, end))
            return true;
    return false;
}

char *outline_prefix(char *const *ways)
{
    size_t length = strlen(ways[0]);
    for (char *const *way = ways; *way; way++) {
        size_t shared = 0;
        while (shared < length && (*way)[shared] == ways[0][shared] && (guchar)ways[0][shared] < 0x80)
            shared++;
        length = shared;
    }
    return g_strndup(ways[0], length);
}
