#include "model/judge/environment.h"

#include "model/match/subject.h"
#include "model/match/version.h"

const char *const environment_state_names[] = {"live",    "dormant",   "upgraded",    "unsupported",
                                               "retired", "elsewhere", "undertagged", NULL};

static char *make_name(const char *config, const Facets *tags)
{
    if (facets_is_empty(tags))
        return g_strdup(config);
    g_autofree char *words = facets_describe(tags);
    if (g_str_equal(config, DEFAULT_CONFIG))
        return g_steal_pointer(&words);
    return g_strconcat(config, " ", words, NULL);
}

Environment *environment_new(const char *config, Facets *tags)
{
    Environment *environment = g_new0(Environment, 1);
    environment->config = config;
    environment->tags = tags;
    environment->name = make_name(config, tags);
    environment->runs = g_ptr_array_new();
    environment->first_turn = G_MAXUINT;
    environment->current = environment;
    return environment;
}

void environment_free(Environment *environment)
{
    facets_free(environment->tags);
    g_free(environment->name);
    g_ptr_array_unref(environment->runs);
    g_free(environment);
}

void environment_add_run(Environment *environment, const Run *run)
{
    environment->heard_at = MAX(environment->heard_at, run_latest_time(run));
    if (run_is_foreign(run))
        return;
    g_ptr_array_add(environment->runs, (Run *)run);
    environment->first_turn = MIN(environment->first_turn, run->standing.pass_turn);
    environment->last_turn = MAX(environment->last_turn, run->standing.failure_turn);
}

bool environment_fits(const Environment *environment, const Environment *other)
{
    if (environment->config != other->config)
        return false;
    FACETS_EACH (tag, environment->tags)
        if (!facets_have(other->tags, tag.key, tag.value))
            return false;
    bool lacks_key = false;
    FACETS_EACH (tag, other->tags) {
        if (!facets_get(environment->tags, tag.key))
            lacks_key = true;
        else if (!facets_have(environment->tags, tag.key, tag.value))
            return false;
    }
    return lacks_key;
}

/* The part of 2.3.0+cpu that names a build, and does not order. */
static const char *build_of(const char *version)
{
    const char *build = strchrnul(version, '+');
    bool names_commit = g_str_has_prefix(build, "+g");
    return names_commit ? "+git" : build;
}

static bool are_versions_of_one_build(const char *a, const char *b)
{
    return version_is_meant(a) && version_is_meant(b) && g_str_equal(build_of(a), build_of(b));
}

bool environment_is_sibling(const Environment *environment, const Environment *other)
{
    if (environment == other || environment->config != other->config)
        return false;
    Facet theirs = {0};
    FACETS_EACH (ours, environment->tags) {
        if (!facets_next(other->tags, &theirs) || !g_str_equal(ours.key, theirs.key))
            return false;
        if (!g_str_equal(ours.value, theirs.value) && !are_versions_of_one_build(ours.value, theirs.value))
            return false;
    }
    return !facets_next(other->tags, &theirs);
}
