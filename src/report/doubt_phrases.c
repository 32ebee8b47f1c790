#include "report/doubt_phrases.h"

const char *doubt_name_of(const Assessment *assessment)
{
    return assessment->doubt ? doubt_names[assessment->doubt->kind] : NULL;
}

char *phrase_doubt_sign(const DoubtSign *sign)
{
    if (sign->kind == DOUBT_EMPTY)
        return g_strdup("its test does nothing");
    return g_strdup_printf("it says '%s'", sign->words);
}

static char *describe_answer(const Assessment *assessment)
{
    switch (assessment->doubt->kind) {
    case DOUBT_PLATFORM: return g_strdup("passes whose config or tags name that would answer it");
    case DOUBT_FLAKY:
        return g_strdup_printf("%d passes in a row, on several commits, would answer it", STABILITY_WINDOW);
    case DOUBT_EMPTY: return g_strdup("no run answers that; if it hides an inherited test, try deleting it");
    default: break;
    }
    if (entry_heeds_doubts(assessment->entry))
        return g_strdup("no run answers that, and `verify` runs its tests only if it is named");
    return g_strdup("no run answers that, and `sweep` does not run its tests");
}

char *phrase_doubt(const Assessment *assessment)
{
    if (!assessment->doubt)
        return NULL;
    g_autofree char *sign = phrase_doubt_sign(assessment->doubt);
    g_autofree char *answer = describe_answer(assessment);
    return g_strdup_printf("%s, as %s; %s", doubt_name_of(assessment), sign, answer);
}
