/* JUnit XML, in all the dialects of docs/formats.md: the nesting of suites, and what breaks a run. */
#include "base/text.h"
#include "results/formats.h"
#include "results/gtest.h"
#include "results/junit_suite.h"

typedef enum { IN_SUITE, IN_CASE, IN_VERDICT, IN_OUTPUT, IN_PROPERTIES, IN_PROPERTY, IN_OTHER } Place;

typedef struct {
    Place place;
    const char *name; /* lent by the parser */
    size_t path_length;
    Facets *inherited;
    JunitProducer producer;
    JunitSuite *suite;
    bool claims_failures;
    guint64 failures_before;
} Frame;

typedef struct {
    ResultReader *reader;
    Frame frames[XML_MOST_DEPTH];
    size_t depth;
    GString *suite_path;
    Facets *suite_facets;
    JunitCase test;
    GString *property_name, *property_text;
    bool in_case, is_gtest_listing;
    guint64 failures_seen;
} Junit;

static Frame *top_frame(Junit *junit)
{
    return junit->depth ? &junit->frames[junit->depth - 1] : NULL;
}

static bool check_root(Junit *junit, const char *name, const XmlElement *element, GError **error)
{
    static const char *const other_results[] = {
        "assemblies", "test-run", "test-results",  "TestRun", "testrun", "testng-results",
        "robot",      "Site",     "Catch2TestRun", "TestLog", NULL};
    if (!g_str_equal(name, "testsuites") && !g_str_equal(name, "testsuite")) {
        junit->reader->is_foreign = !g_strv_contains(other_results, name);
        return fail(error, "not JUnit XML: the root element is <%s>, not <testsuites> or <testsuite>", name);
    }
    junit->is_gtest_listing = g_strcmp0(xml_attribute(element, "name"), "AllTests") == 0 &&
                              !xml_attribute(element, "failures") && !xml_attribute(element, "time");
    return true;
}

static bool is_positive(const char *count)
{
    return count && g_ascii_strtoll(count, NULL, 10) > 0;
}

static void start_suite(Junit *junit, Frame *frame, const XmlElement *element)
{
    const Frame *parent = top_frame(junit);
    const char *name = text_or(xml_attribute(element, "name"), "");
    frame->place = IN_SUITE;
    frame->path_length = junit->suite_path->len;
    frame->inherited = facets_copy(junit->suite_facets);
    frame->claims_failures =
        is_positive(xml_attribute(element, "failures")) || is_positive(xml_attribute(element, "errors"));
    frame->failures_before = junit->failures_seen;
    frame->producer = junit_producer_of(frame->name, element, parent ? parent->producer : PRODUCER_UNKNOWN);
    frame->suite = junit_suite_new(junit->reader, frame->producer, element);
    facets_clear(junit->suite_facets);
    if (*name && g_str_equal(frame->name, "testsuite")) {
        if (junit->suite_path->len)
            g_string_append_c(junit->suite_path, '/');
        g_string_append(junit->suite_path, name);
    }
    reader_note_timestamp(junit->reader, xml_attribute(element, "timestamp"));
    if (parent)
        facets_fill(frame->inherited, parent->inherited);
}

static bool end_suite(Junit *junit, const Frame *frame, GError **error)
{
    if (frame->claims_failures && junit->failures_seen == frame->failures_before) {
        reader_break(junit->reader, "a suite's header counts failures, but it lists none");
        junit_suite_doubt_passes(frame->suite);
    }
    g_string_truncate(junit->suite_path, frame->path_length);
    facets_free(junit->suite_facets);
    junit->suite_facets = frame->inherited;
    bool ok = junit_suite_end(frame->suite, error);
    junit_suite_free(frame->suite);
    return ok;
}

static void add_property(Junit *junit, const char *name, const char *value)
{
    Facets *facets = junit->in_case ? junit->test.facets : junit->suite_facets;
    if (*name)
        facets_add(facets, name, value);
    if (!junit->in_case)
        reader_share(junit->reader, junit->suite_facets);
}

static Place start_property(Junit *junit, const XmlElement *element)
{
    const char *name = text_or(xml_attribute(element, "name"), "");
    const char *value = xml_attribute(element, "value");
    if (value) {
        add_property(junit, name, value);
        return IN_OTHER;
    }
    g_string_assign(junit->property_name, name);
    g_string_truncate(junit->property_text, 0);
    return IN_PROPERTY;
}

static bool start_case(Junit *junit, const XmlElement *element, GError **error)
{
    if (junit->is_gtest_listing && !xml_attribute(element, "status") && !xml_attribute(element, "classname"))
        return fail(error, "this is a googletest listing (--gtest_list_tests): no test ran");
    if (junit->in_case)
        return fail(error, "a <testcase> is inside another");
    /* pytest's module-level results have no classname, and its suite's name is no part of a test. */
    const char *suite_path = top_frame(junit)->producer == PRODUCER_PYTEST ? "" : junit->suite_path->str;
    junit_case_start(&junit->test, element, suite_path);
    junit->test.never_started = top_frame(junit)->producer == PRODUCER_GOOGLETEST &&
                                gtest_never_started(xml_attribute(element, "timestamp"));
    junit->in_case = true;
    return true;
}

static bool end_case(Junit *junit, GError **error)
{
    JunitCase *test = &junit->test;
    junit->in_case = false;
    facets_fill(test->facets, junit->suite_facets);
    facets_fill(test->facets, top_frame(junit)->inherited);
    if (junit_case_shows_failure(test))
        junit->failures_seen++;
    return junit_suite_add(top_frame(junit)->suite, test, error);
}

static Place place_in_case(Junit *junit, const char *name, const XmlElement *element)
{
    if (junit_case_start_child(&junit->test, name, element))
        return IN_VERDICT;
    if (g_str_equal(name, "system-out") || g_str_equal(name, "system-err"))
        return IN_OUTPUT;
    return IN_OTHER;
}

static bool on_start(void *data, const char *name, const XmlElement *element, GError **error)
{
    Junit *junit = data;
    const Frame *parent = top_frame(junit);
    Frame frame = {.place = IN_OTHER, .name = name};
    if (!parent && !check_root(junit, name, element, error))
        return false;
    Place around = parent ? parent->place : IN_SUITE;
    if (g_str_equal(name, "testcase") && around != IN_VERDICT && around != IN_OUTPUT) {
        /* Passing over it would drop a result in silence. */
        if (around != IN_SUITE && !junit->in_case)
            return fail(error, "a <testcase> is inside <%s>, not directly in a suite", parent->name);
        if (!start_case(junit, element, error))
            return false;
        frame.place = IN_CASE;
    } else if (around == IN_SUITE && (g_str_equal(name, "testsuite") || g_str_equal(name, "testsuites"))) {
        start_suite(junit, &frame, element);
    } else if (parent && around == IN_SUITE && (g_str_equal(name, "error") || g_str_equal(name, "failure"))) {
        reader_break(junit->reader, "suite %s failed outside any test: %s", junit->suite_path->str,
                     text_or(xml_attribute(element, "message"), "no message"));
        junit_suite_doubt_passes(parent->suite);
    } else if ((around == IN_SUITE || around == IN_CASE) && g_str_equal(name, "properties")) {
        frame.place = IN_PROPERTIES;
    } else if ((around == IN_PROPERTIES || around == IN_CASE) && g_str_equal(name, "property")) {
        frame.place = start_property(junit, element);
    } else if (around == IN_CASE) {
        frame.place = place_in_case(junit, name, element);
    } else if (around == IN_VERDICT) {
        frame = (Frame){.place = IN_VERDICT};
    }
    junit->frames[junit->depth++] = frame;
    return true;
}

static void on_text(void *data, const char *text, size_t length)
{
    Junit *junit = data;
    const Frame *frame = top_frame(junit);
    if (!frame)
        return;
    if (frame->place == IN_VERDICT)
        text_append_bounded(junit->test.child_text, text, length);
    else if (frame->place == IN_OUTPUT)
        text_append_bounded(junit->test.output, text, length);
    else if (frame->place == IN_PROPERTY)
        text_append_bounded(junit->property_text, text, length);
}

static bool on_end(void *data, GError **error)
{
    Junit *junit = data;
    Frame frame = *top_frame(junit);
    junit->depth--;
    if (frame.place == IN_SUITE)
        return end_suite(junit, &frame, error);
    if (frame.place == IN_VERDICT && frame.name)
        junit_case_end_child(&junit->test, frame.name);
    else if (frame.place == IN_PROPERTY)
        add_property(junit, junit->property_name->str, g_strstrip(junit->property_text->str));
    else if (frame.place == IN_CASE)
        return end_case(junit, error);
    return true;
}

bool junit_read(ResultReader *reader, GError **error)
{
    g_autoptr(GString) suite_path = g_string_new(NULL);
    g_autoptr(GString) property_name = g_string_new(NULL);
    g_autoptr(GString) property_text = g_string_new(NULL);
    Junit junit = {
        .reader = reader,
        .suite_path = suite_path,
        .suite_facets = facets_new(),
        .test = junit_case_new(),
        .property_name = property_name,
        .property_text = property_text,
    };
    XmlHandler handler = {.start = on_start, .text = on_text, .end = on_end, .data = &junit};
    bool ok = xml_parse(reader->stream, &handler, error);
    for (size_t i = 0; i < junit.depth; i++) {
        Frame *frame = &junit.frames[i];
        facets_free(frame->inherited);
        g_clear_pointer(&frame->suite, junit_suite_free);
    }
    facets_free(junit.suite_facets);
    junit_case_clear(&junit.test);
    return ok;
}
