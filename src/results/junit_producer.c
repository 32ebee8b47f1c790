#include "results/junit_producer.h"

typedef struct {
    const char *text;
    JunitProducer producer;
} Sign;

static const Sign root_names[] = {
    {"pytest", PRODUCER_PYTEST},   {"pytest tests", PRODUCER_PYTEST}, {"AllTests", PRODUCER_GOOGLETEST},
    {"jest tests", PRODUCER_JEST}, {"vitest tests", PRODUCER_VITEST}, {"nextest-run", PRODUCER_NEXTEST},
    {NULL, PRODUCER_UNKNOWN},
};

static const Sign suite_names[] = {
    {"pytest", PRODUCER_PYTEST},
    {"pytest tests", PRODUCER_PYTEST},
    {NULL, PRODUCER_UNKNOWN},
};

/* Users can change the names above, but not which attributes a suite has, nor their order. */
static const Sign suite_attributes[] = {
    {"name errors failures skipped tests time timestamp hostname", PRODUCER_PYTEST},
    {"name tests failures disabled skipped hostname time timestamp", PRODUCER_CTEST},
    {"name tests failures skipped", PRODUCER_LIT},
    {"name tests failures skipped time", PRODUCER_LIT},
    {"name errors failures skipped timestamp time tests", PRODUCER_JEST},
    {"name errors failures skipped timestamp time tests file", PRODUCER_JEST},
    {"name timestamp hostname tests failures errors skipped time", PRODUCER_VITEST},
    {"name timestamp hostname tests failures skipped time errors", PRODUCER_PLAYWRIGHT},
    {"tests failures time name", PRODUCER_GOTESTSUM},
    {"tests failures time name timestamp", PRODUCER_GOTESTSUM},
    {"tests failures skipped time name timestamp", PRODUCER_GOTESTSUM},
    {NULL, PRODUCER_UNKNOWN},
};

static JunitProducer look_up(const Sign *signs, const char *text)
{
    while (signs->text && g_strcmp0(signs->text, text) != 0)
        signs++;
    return signs->producer;
}

static char *list_attributes(const XmlElement *element)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < element->count; i++) {
        if (i > 0)
            g_string_append_c(names, ' ');
        g_string_append(names, element->attributes[i].name);
    }
    return g_string_free(names, FALSE);
}

static JunitProducer producer_of_root(const XmlElement *element)
{
    /* Playwright takes both from the environment, and writes them even if they are not set. */
    const char *name = xml_attribute(element, "name");
    if (g_strcmp0(xml_attribute(element, "id"), "") == 0 && g_strcmp0(name, "") == 0)
        return PRODUCER_PLAYWRIGHT;
    return look_up(root_names, name);
}

static JunitProducer producer_of_suite(const XmlElement *element)
{
    JunitProducer named = look_up(suite_names, xml_attribute(element, "name"));
    if (named != PRODUCER_UNKNOWN)
        return named;
    g_autofree char *attributes = list_attributes(element);
    /* The attributes after these are optional. */
    if (g_str_has_prefix(attributes, "name tests failures errors id "))
        return PRODUCER_GO_JUNIT_REPORT;
    return look_up(suite_attributes, attributes);
}

JunitProducer junit_producer_of(const char *tag, const XmlElement *element, JunitProducer outer)
{
    if (outer != PRODUCER_UNKNOWN)
        return outer;
    if (g_str_equal(tag, "testsuites"))
        return producer_of_root(element);
    return producer_of_suite(element);
}
