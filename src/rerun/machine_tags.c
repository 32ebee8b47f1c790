#include "rerun/machine_tags.h"

#include "model/match/version.h"

#include <sys/utsname.h>

enum { MOST_NAMES = 5, NAME_STYLES = 5 };

/* One system or processor. Its first NAME_STYLES names are in the same styles as those of the others. */
typedef struct {
    const char *key;
    const char *styled_names[NAME_STYLES];
    const char *other_names[MOST_NAMES];
} Platform;

/* The styles of `os`: unskip's own, GitHub Actions, uname, Python's and Node's `platform`, Go.
 * Those of `arch`: Linux, Go and Debian, Node, GitHub Actions, Windows. */
static const Platform platforms[] = {
    {.key = "os", .styled_names = {"linux", "Linux", "Linux", "linux", "linux"}},
    {.key = "os",
     .styled_names = {"macos", "macOS", "Darwin", "darwin", "darwin"},
     .other_names = {"mac", "osx", "macosx"}},
    {.key = "os",
     .styled_names = {"windows", "Windows", "Windows", "win32", "windows"},
     .other_names = {"win", "win64"}},
    {.key = "os", .styled_names = {"freebsd", "FreeBSD", "FreeBSD", "freebsd", "freebsd"}},
    {.key = "arch", .styled_names = {"x86_64", "amd64", "x64", "X64", "AMD64"}, .other_names = {"x86-64"}},
    {.key = "arch", .styled_names = {"aarch64", "arm64", "arm64", "ARM64", "ARM64"}},
    {.key = "arch", .styled_names = {"i686", "386", "ia32", "X86", "x86"}, .other_names = {"i386"}},
    {.key = "arch",
     .styled_names = {"ppc64le", "ppc64le", "ppc64le", "PPC64LE", "PPC64LE"},
     .other_names = {"ppc64el"}},
    {.key = "arch", .styled_names = {"s390x", "s390x", "s390x", "S390X", "S390X"}},
    {.key = "arch", .styled_names = {"riscv64", "riscv64", "riscv64", "RISCV64", "RISCV64"}},
};

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count && names[i]; i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static const Platform *platform_named(const char *key, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        const Platform *platform = &platforms[i];
        if (!g_str_equal(platform->key, key))
            continue;
        if (is_among(name, platform->styled_names, NAME_STYLES) ||
            is_among(name, platform->other_names, MOST_NAMES))
            return platform;
    }
    return NULL;
}

/* "windows-2022" is not the name of a system, but it is surely not Linux. */
static const Platform *platform_meant(const char *key, const char *value)
{
    const Platform *named = platform_named(key, value);
    if (named || !g_str_equal(key, "os"))
        return named;
    g_autofree char *first_word = g_strndup(value, strcspn(value, "-_ "));
    return platform_named(key, first_word);
}

static size_t style_of(const Platform *platform, const char *name)
{
    for (size_t style = 0; style < NAME_STYLES; style++)
        if (g_str_equal(platform->styled_names[style], name))
            return style;
    return 0;
}

static char *spell_platform(const char *key, const char *detected, const GPtrArray *seen)
{
    const Platform *own = platform_named(key, detected);
    for (guint i = 0; i < seen->len; i++) {
        const char *value = seen->pdata[i];
        if (g_ascii_strcasecmp(value, detected) == 0 || (own && platform_named(key, value) == own))
            return g_strdup(value);
    }
    /* This machine is new to the history only if each value surely means another. */
    for (guint i = 0; i < seen->len; i++) {
        const Platform *meant = platform_meant(key, seen->pdata[i]);
        if (!meant || meant == own)
            return NULL;
    }
    if (own && seen->len) {
        const char *newest = seen->pdata[0];
        return g_strdup(own->styled_names[style_of(platform_meant(key, newest), newest)]);
    }
    if (own && g_str_equal(key, "os"))
        return g_strdup(own->styled_names[0]);
    return g_ascii_strdown(detected, -1);
}

static const char *without_v(const char *version)
{
    return *version == 'v' ? version + 1 : version;
}

/* Steps over at most `most` of the numbers that a version starts with, and counts them. */
static const char *skip_numbers(const char *version, guint most, guint *count)
{
    const char *at = version + strspn(version, G_CSET_DIGITS);
    *count = at > version ? 1 : 0;
    while (*count && *count < most && at[0] == '.' && g_ascii_isdigit(at[1])) {
        at += 1 + strspn(at + 1, G_CSET_DIGITS);
        (*count)++;
    }
    return at;
}

static guint count_numbers(const char *version)
{
    guint count;
    skip_numbers(without_v(version), G_MAXUINT, &count);
    return count;
}

/* A plain integer is more likely the number of a build than the version of a package called `build`. */
static bool is_dotted_version(const char *key, const char *value)
{
    int order;
    return count_numbers(value) > 1 && version_compare(key, value, value, &order);
}

/* Leaves out of `detected` what `model` leaves out: 3.11.7 becomes 3.11, and 2.3.0+cpu becomes 2.3.0. */
static char *version_like(const char *detected, const char *model)
{
    const char *version = without_v(detected);
    guint model_numbers;
    const char *model_suffix = skip_numbers(without_v(model), G_MAXUINT, &model_numbers);
    size_t length = strlen(version);
    if (!*model_suffix && count_numbers(version) > model_numbers) {
        guint kept;
        length = (size_t)(skip_numbers(version, model_numbers, &kept) - version);
    } else if (!strchr(model_suffix, '+')) {
        length = strcspn(version, "+");
    }
    return g_strdup_printf("%s%.*s", *model == 'v' ? "v" : "", (int)length, version);
}

/* 1.26 is 1.26.0, but 2.3.0+cpu is not 2.3.0+cu121, though they order alike. */
static bool is_same_version(const char *key, const char *a, const char *b)
{
    int order;
    return version_compare(key, a, b, &order) && order == 0 && g_strcmp0(strchr(a, '+'), strchr(b, '+')) == 0;
}

static char *spell_version(const char *key, const char *detected, const GPtrArray *seen)
{
    if (!seen->len)
        return g_strdup(detected);
    const char *newest = NULL;
    for (guint i = 0; i < seen->len; i++) {
        const char *value = seen->pdata[i];
        if (!is_dotted_version(key, value))
            continue;
        g_autofree char *spelt = version_like(detected, value);
        if (is_same_version(key, spelt, value))
            return g_strdup(value);
        if (!newest)
            newest = value;
    }
    return newest ? version_like(detected, newest) : NULL;
}

static bool is_named(const char *key, GHashTable *named_keys)
{
    return named_keys && g_hash_table_contains(named_keys, key);
}

bool machine_tag_is_used(const char *key, const Facets *history_tags, GHashTable *named_keys)
{
    return facets_get(history_tags, key) || is_named(key, named_keys);
}

/* NULL if `detected` cannot be matched with the history's values. */
static char *spell(const char *key, const char *detected, const Facets *history_tags)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    FACETS_EACH (tag, history_tags)
        if (g_str_equal(tag.key, key))
            g_ptr_array_add(seen, (char *)tag.value);
    if (g_str_equal(key, "os") || g_str_equal(key, "arch"))
        return spell_platform(key, detected, seen);
    return spell_version(key, detected, seen);
}

void machine_tags_add(Facets *tags, const Facets *history_tags, GHashTable *named_keys, const char *key,
                      const char *detected)
{
    if (facets_get(tags, key))
        return;
    g_autofree char *value = spell(key, detected, history_tags);
    /* Without the tag, the entries that name it would mask nothing. */
    if (!value && is_named(key, named_keys))
        value = spell(key, detected, NULL);
    if (value)
        facets_add(tags, key, value);
}

void machine_tags_fill(Facets *tags, const Facets *history_tags, GHashTable *named_keys)
{
    struct utsname machine;
    if (uname(&machine) != 0)
        return;
    if (machine_tag_is_used("os", history_tags, named_keys))
        machine_tags_add(tags, history_tags, named_keys, "os", machine.sysname);
    if (machine_tag_is_used("arch", history_tags, named_keys))
        machine_tags_add(tags, history_tags, named_keys, "arch", machine.machine);
}

bool machine_tags_name_other_system(const Facets *tags)
{
    const char *given = facets_get(tags, "os");
    const Platform *meant = given ? platform_meant("os", given) : NULL;
    struct utsname machine;
    return meant && uname(&machine) == 0 && meant != platform_named("os", machine.sysname);
}
