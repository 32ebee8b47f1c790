#include "model/match/facets.h"

#include "base/text.h"
#include "model/match/dtype.h"
#include "model/match/test_forms.h"

/* "key\0value\0" for each pair. Sets are small, so a scan beats a table. */
struct Facets {
    GString *pairs;
};

Facets *facets_new(void)
{
    Facets *facets = g_new(Facets, 1);
    facets->pairs = g_string_new(NULL);
    return facets;
}

Facets *facets_copy(const Facets *facets)
{
    Facets *copy = facets_new();
    if (facets)
        g_string_append_len(copy->pairs, facets->pairs->str, (gssize)facets->pairs->len);
    return copy;
}

void facets_free(Facets *facets)
{
    if (facets)
        g_string_free(facets->pairs, TRUE);
    g_free(facets);
}

void facets_clear(Facets *facets)
{
    if (facets->pairs->len)
        g_string_truncate(facets->pairs, 0);
}

bool facets_next(const Facets *facets, Facet *cursor)
{
    if (!facets)
        return false;
    const char *key = cursor->value ? cursor->value + strlen(cursor->value) + 1 : facets->pairs->str;
    if (key >= facets->pairs->str + facets->pairs->len)
        return false;
    *cursor = (Facet){key, key + strlen(key) + 1};
    return true;
}

void facets_add(Facets *facets, const char *key, const char *value)
{
    if (dtype_is_facet(key))
        value = dtype_unify(value);
    FACETS_EACH (facet, facets)
        if (g_str_equal(facet.key, key) && g_str_equal(facet.value, value))
            return;
    g_string_append_len(facets->pairs, key, (gssize)strlen(key) + 1);
    g_string_append_len(facets->pairs, value, (gssize)strlen(value) + 1);
}

void facets_fill(Facets *facets, const Facets *weaker)
{
    if (facets_is_empty(weaker))
        return;
    g_autoptr(Facets) stronger = facets_copy(facets);
    FACETS_EACH (facet, weaker) {
        if (!facets_get(stronger, facet.key))
            g_string_append_len(facets->pairs, facet.key, facet.value + strlen(facet.value) + 1 - facet.key);
    }
}

void facets_add_json(Facets *facets, const char *key, Json *value)
{
    if (json_is_object(value)) {
        json_object_object_foreach (value, member, inner) {
            g_autofree char *dotted = key ? g_strconcat(key, ".", member, NULL) : g_strdup(member);
            facets_add_json(facets, dotted, inner);
        }
    } else if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_length(value); i++)
            facets_add_json(facets, key, json_at(value, i));
    } else if (key && value) {
        facets_add(facets, key, json_object_get_string(value));
    }
}

bool facets_is_empty(const Facets *facets)
{
    return !facets || !facets->pairs->len;
}

const char *facets_get(const Facets *facets, const char *key)
{
    FACETS_EACH (facet, facets)
        if (g_str_equal(facet.key, key))
            return facet.value;
    return NULL;
}

bool facets_have(const Facets *facets, const char *key, const char *value)
{
    FACETS_EACH (facet, facets)
        if (g_str_equal(facet.key, key) && g_str_equal(facet.value, value))
            return true;
    return false;
}

const char *facets_clash(const Facets *facets, const Facets *others)
{
    FACETS_EACH (other, others) {
        const char *value = facets_get(facets, other.key);
        if (value && !g_str_equal(value, facets_get(others, other.key)))
            return other.key;
    }
    return NULL;
}

Json *facets_to_json(const Facets *facets)
{
    Json *object = json_object_new_object();
    FACETS_EACH (facet, facets) {
        Json *present = json_member(object, facet.key);
        if (json_text(present)) {
            Json *first = json_object_get(present);
            present = json_add_array(object, facet.key);
            json_object_array_add(present, first);
        }
        if (present)
            json_object_array_add(present, json_from_text(facet.value));
        else
            json_set_text(object, facet.key, facet.value);
    }
    return object;
}

char *facets_describe(const Facets *facets)
{
    GString *text = g_string_new(NULL);
    FACETS_EACH (facet, facets)
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", facet.key, facet.value);
    return g_string_free(text, FALSE);
}

guint facets_hash(gconstpointer facets)
{
    return g_string_hash(((const Facets *)facets)->pairs);
}

gboolean facets_equal(gconstpointer a, gconstpointer b)
{
    return g_string_equal(((const Facets *)a)->pairs, ((const Facets *)b)->pairs);
}

bool facet_key_is_valid(const char *key)
{
    return (g_ascii_isalpha(*key) || *key == '_') &&
           !key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-")];
}

bool facet_key_is_built_in(const char *key)
{
    return g_strv_contains((const char *const[]){"test", "suite", "name", "config", NULL}, key) ||
           test_form_is_key(key);
}

bool facet_key_is_sample(const char *key)
{
    if (!strchr(key, '.'))
        return g_str_equal(key, "sample");
    return text_starts_with_any(key, (const char *const[]){"args.", "kwargs.", "input.", NULL});
}
