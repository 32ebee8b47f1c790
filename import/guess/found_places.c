#include "import/guess/found_places.h"

#include "base/text.h"

/* How much speaks for a place being a list of masked tests. */
typedef enum { SIGN_NONE, SIGN_NAMES, SIGN_TESTS, SIGN_STATUS, SIGN_STATUS_AND_TESTS } PlaceSign;

enum { MOST_PLACES_LEFT_OUT = 5 };

static void place_free(void *data)
{
    FoundPlace *place = data;
    g_free(place->name);
    g_ptr_array_unref(place->sources);
    g_free(place);
}

FoundPlaces found_places_new(void)
{
    return (FoundPlaces){
        .all = g_ptr_array_new_with_free_func(place_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
    };
}

void found_places_clear(FoundPlaces *places)
{
    g_clear_pointer(&places->by_name, g_hash_table_unref);
    g_clear_pointer(&places->all, g_ptr_array_unref);
}

FoundPlace *found_places_get(FoundPlaces *places, const char *name)
{
    FoundPlace *place = g_hash_table_lookup(places->by_name, name);
    if (place)
        return place;
    place = g_new0(FoundPlace, 1);
    place->name = g_strdup(name);
    place->status = status_in_name(name);
    place->is_for_tests = g_regex_match_simple("test|nodeid", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    place->sources = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_ptr_array_add(places->all, place);
    g_hash_table_insert(places->by_name, place->name, place);
    return place;
}

static PlaceSign sign_of(const FoundPlace *place)
{
    if (!string_traits_mostly(&place->strings, TRAIT_NAME))
        return SIGN_NONE;
    bool has_tests = place->is_for_tests || string_traits_mostly(&place->strings, TRAIT_TEST_NAME);
    if (place->status != STATUS_NONE)
        return has_tests ? SIGN_STATUS_AND_TESTS : SIGN_STATUS;
    return has_tests ? SIGN_TESTS : SIGN_NAMES;
}

static const FoundPlace *find_likeliest(const FoundPlaces *places)
{
    const FoundPlace *best = NULL;
    for (guint i = 0; i < places->all->len; i++) {
        const FoundPlace *place = places->all->pdata[i];
        if (!best || sign_of(place) > sign_of(best) ||
            (sign_of(place) == sign_of(best) && place->strings.total > best->strings.total))
            best = place;
    }
    return best && sign_of(best) != SIGN_NONE ? best : NULL;
}

/* Of the places whose names say nothing, one may as well be an allow-list, so only one is taken. */
static bool is_chosen(const FoundPlace *place, const FoundPlace *likeliest)
{
    return place == likeliest || (sign_of(place) == sign_of(likeliest) && place->status != STATUS_NONE);
}

static void add_place(ListGuess *guess, const FoundPlace *place)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    if (place->status != STATUS_NONE)
        g_ptr_array_add(keys, g_strconcat("expect: ", list_status_names[place->status], NULL));
    g_autoptr(GPtrArray) sources = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_extend(sources, place->sources, NULL, NULL);
    bool is_by_file = string_traits_mostly(&place->keys, TRAIT_PYTHON_FILE);
    if (is_by_file)
        g_ptr_array_add(sources, "file: $key");
    g_autofree char *from = g_strjoinv(", ", (char **)sources->pdata);
    if (*from)
        g_ptr_array_add(keys, g_strdup_printf("from: {%s}", from));
    if (place->keys.total && !is_by_file)
        list_guess_add(guess,
                       "  # Say what its keys are, as in from: {config: $key}. Until then no pass is proof.");
    g_autofree char *own_keys = g_strjoinv(", ", (char **)keys->pdata);
    list_guess_add(guess, "  '%s': {%s}  # %u %s", place->name, own_keys, place->strings.total,
                   text_plural(place->strings.total, "string", "strings"));
}

static void add_left_out(ListGuess *guess, const FoundPlaces *places, const FoundPlace *likeliest)
{
    guint count = 0;
    for (guint i = 0; i < places->all->len; i++) {
        const FoundPlace *place = places->all->pdata[i];
        if (is_chosen(place, likeliest) || sign_of(place) < MIN(SIGN_TESTS, sign_of(likeliest)))
            continue;
        if (++count <= MOST_PLACES_LEFT_OUT)
            list_guess_add(guess, "  # '%s': skip  # left out, but it may mask tests too", place->name);
    }
    if (count > MOST_PLACES_LEFT_OUT)
        list_guess_add(guess, "  # and %u more", count - MOST_PLACES_LEFT_OUT);
}

ListGuess *found_places_describe(const FoundPlaces *places, const char *path, const char *format,
                                 const char *key)
{
    const FoundPlace *likeliest = find_likeliest(places);
    if (!likeliest)
        return NULL;
    ListGuess *guess = list_guess_new(format);
    bool is_named_as_list = status_in_file_name(path) != STATUS_NONE && g_str_equal(format, "data");
    guess->is_farfetched = sign_of(likeliest) != SIGN_STATUS_AND_TESTS && !is_named_as_list;
    if (likeliest->status == STATUS_NONE)
        list_guess_add(guess, "%s:  # the strings that look most like tests; check that they are masked",
                       key);
    else
        list_guess_add(guess, "%s:  # chosen by their names; a skip does not run, and an xfail does", key);
    StringTraits traits = {0};
    for (guint i = 0; i < places->all->len; i++) {
        const FoundPlace *place = places->all->pdata[i];
        if (!is_chosen(place, likeliest))
            continue;
        add_place(guess, place);
        string_traits_merge(&traits, &place->strings);
    }
    add_left_out(guess, places, likeliest);
    if (likeliest->status == STATUS_NONE)
        list_guess_add_expect(guess, path);
    list_guess_add_matching(guess, &traits);
    return guess;
}
