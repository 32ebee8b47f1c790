#include "registry/doubts_load.h"

#include "base/embedded.h"

#define SHIPPED_WORDS "registry/doubts.yaml"

/* An item is a phrase, or a list of the spellings of one thing. */
static bool load_item(const Fields *fields, const YamlNode *item, DoubtKind kind, DoubtWords *words)
{
    guint place = kind == DOUBT_PLATFORM ? doubt_words_new_place(words) : 0;
    for (guint i = 0; i < fields_count(item); i++) {
        const YamlNode *phrase = fields_item(item, i);
        if (!fields_check_text(fields, phrase, doubt_names[kind]))
            return false;
        if (!doubt_words_add(words, kind, place, phrase->text, fields->error))
            return fields_locate(fields, phrase);
    }
    return true;
}

static bool load_kind(const Fields *fields, const YamlNode *map, DoubtKind kind, DoubtWords *words)
{
    const YamlNode *list = fields_section(map, doubt_names[kind]);
    for (guint i = 0; i < fields_count(list); i++)
        if (!load_item(fields, fields_item(list, i), kind, words))
            return false;
    return true;
}

static bool load_kinds(const Fields *fields, const YamlNode *map, DoubtWords *words)
{
    static const char *const keys[] = {"platform", "flaky", "cost", NULL};
    return fields_check_map(fields, map, "'doubts'", keys) && load_kind(fields, map, DOUBT_PLATFORM, words) &&
           load_kind(fields, map, DOUBT_FLAKY, words) && load_kind(fields, map, DOUBT_COST, words);
}

bool doubts_load(const Fields *fields, const YamlNode *added, DoubtWords *words)
{
    Fields shipped_fields = {.path = SHIPPED_WORDS, .error = fields->error};
    g_autoptr(YamlTree) shipped = yaml_tree_parse(SHIPPED_WORDS, embedded_text(SHIPPED_WORDS), fields->error);
    return shipped && load_kinds(&shipped_fields, shipped->root, words) && load_kinds(fields, added, words);
}
