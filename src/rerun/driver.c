#include "rerun/driver.h"

#include "base/child.h"
#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

#define ANSWER_MARK "\n\x1eunskip "

enum { OUTPUT_KEPT = 256 * 1024, ANSWER_DEPTH = 4, SUMMARY_WIDTH = 300 };

struct Driver {
    const DriverSettings *which;
    DriverSetup setup;
    Scratch *scratch; /* holds a shipped one */
    Child child;
    GString *output;
    bool timed_out;
    bool has_crashed; /* a shipped one, and a case has been blamed */
    Json *greeting;   /* what a shipped one said when it first started */
    Facets *versions;
};

void driver_fault_clear(DriverFault *fault)
{
    g_clear_pointer(&fault->message, g_free);
    g_clear_pointer(&fault->output, g_free);
}

static bool start(Driver *driver, GPtrArray *words, GError **error)
{
    g_auto(GStrv) environment = verify_settings_environment(driver->setup.settings);
    child_clear(&driver->child);
    ChildPlan plan = {
        .words = words,
        .environment = environment,
        .folder = driver->setup.folder,
        .takes_input = driver->which->shipped != NULL,
    };
    return child_start(&plan, &driver->child, error);
}

static Json *take_answer(GString *output)
{
    const char *mark = memmem(output->str, output->len, ANSWER_MARK, strlen(ANSWER_MARK));
    if (!mark)
        return NULL;
    const char *start = mark + strlen(ANSWER_MARK);
    const char *end = strchr(start, '\n');
    if (!end)
        return NULL;
    g_autofree char *line = g_strndup(start, end - start);
    g_string_truncate(output, mark - output->str);
    return json_parse(line, ANSWER_DEPTH);
}

/* NULL once the driver has ended, or been ended. */
static Json *await_answer(Driver *driver)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(driver->setup.timeout * G_USEC_PER_SEC);
    GString *output = g_string_truncate(driver->output, 0);
    for (;;) {
        bool has_ended = child_has_ended(&driver->child);
        bool has_more = child_read(&driver->child, output);
        Json *answer = driver->which->shipped ? take_answer(output) : NULL;
        driver->timed_out = !answer && !has_ended && g_get_monotonic_time() > deadline;
        if (driver->timed_out)
            child_kill(&driver->child);
        if (answer || driver->timed_out || (has_ended && !has_more))
            return answer;
        text_keep_end(output, OUTPUT_KEPT);
        child_await_any((Child *[]){&driver->child}, 1);
    }
}

static char *last_line(const char *text)
{
    g_autofree char *whole = g_strchomp(g_strdup(text));
    const char *line_break = strrchr(whole, '\n');
    return text_summary(line_break ? line_break + 1 : whole, SUMMARY_WIDTH);
}

static void describe_end(const Driver *driver, DriverFault *fault)
{
    g_autofree char *end = child_describe_end(&driver->child);
    fault->output = g_utf8_make_valid(driver->output->str, (gssize)driver->output->len);
    g_autofree char *said = last_line(fault->output);
    fault->crashed = driver->timed_out || child_died_of_signal(&driver->child) || driver->which->shipped;
    const char *verb = fault->crashed ? "crashed" : "ended";
    if (driver->timed_out)
        fault->message = g_strdup_printf("timed out after %g seconds", driver->setup.timeout);
    else if (*said)
        fault->message = g_strdup_printf("%s with %s: %s", verb, end, said);
    else
        fault->message = g_strdup_printf("%s with %s", verb, end);
}

static bool start_shipped(Driver *driver, GError **error)
{
    g_autofree char *script = scratch_path(driver->scratch, "onnx_driver/driver.py");
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, (char *)text_or(driver->setup.settings->python, "python3"));
    g_ptr_array_add(words, script);
    g_ptr_array_add(words, (char *)driver->which->shipped);
    if (!start(driver, words, error))
        return false;
    g_autoptr(Json) greeting = await_answer(driver);
    if (!greeting) {
        g_auto(DriverFault) fault = {0};
        describe_end(driver, &fault);
        return fail(error, "the driver for %s did not start under '%s' (the key 'python'): it %s",
                    driver->which->shipped, (char *)words->pdata[0], fault.message);
    }
    if (!driver->greeting) {
        driver->versions = facets_new();
        facets_add_json(driver->versions, NULL, json_member(greeting, "tags"));
        driver->greeting = g_steal_pointer(&greeting);
    }
    return true;
}

/* Without this check, a missing program would be reported as a failure of the first case. */
static bool check_program(const Driver *driver, GError **error)
{
    const char *word = driver->which->command->pdata[0];
    g_auto(GStrv) environment = verify_settings_environment(driver->setup.settings);
    const char *search_path = ".";
    if (!strchr(word, '/'))
        search_path = text_or(g_environ_getenv(environment, "PATH"), ".");
    g_auto(GStrv) places = g_strsplit(search_path, ":", -1);
    g_autofree char *folder = g_canonicalize_filename(driver->setup.folder, NULL);
    for (char **place = places; *place; place++) {
        g_autofree char *base = g_canonicalize_filename(*place, folder);
        g_autofree char *path = g_canonicalize_filename(word, base);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return true;
    }
    return fail(error, "cannot start '%s': there is no such program", word);
}

static bool unpack_shipped(Driver *driver, GError **error)
{
    driver->scratch = scratch_new(error);
    return driver->scratch && scratch_unpack(driver->scratch, "src/adapters/", error);
}

Driver *driver_open(const DriverSettings *which, const DriverSetup *setup, GError **error)
{
    g_autoptr(Driver) driver = g_new0(Driver, 1);
    driver->which = which;
    driver->setup = *setup;
    driver->child = (Child){.input = -1, .output = -1};
    driver->output = g_string_new(NULL);
    bool ok;
    if (which->shipped)
        ok = unpack_shipped(driver, error) && start_shipped(driver, error);
    else
        ok = check_program(driver, error);
    return ok ? g_steal_pointer(&driver) : NULL;
}

const Facets *driver_versions(const Driver *driver)
{
    return driver->versions;
}

const char *driver_python_version(const Driver *driver)
{
    return json_member_text(driver->greeting, "python");
}

const char *driver_packages(const Driver *driver)
{
    return json_member_text(driver->greeting, "packages");
}

bool driver_is_same(const Driver *first, const Driver *second)
{
    const GPtrArray *words = first->which->command;
    const GPtrArray *others = second->which->command;
    if (g_strcmp0(first->which->shipped, second->which->shipped) != 0 || words->len != others->len)
        return false;
    for (guint i = 0; i < words->len; i++)
        if (!g_str_equal(words->pdata[i], others->pdata[i]))
            return false;
    return true;
}

void driver_free(Driver *driver)
{
    child_clear(&driver->child);
    g_clear_pointer(&driver->scratch, scratch_free);
    g_string_free(driver->output, TRUE);
    json_object_put(driver->greeting);
    facets_free(driver->versions);
    g_free(driver);
}

static bool run_shipped(Driver *driver, const char *const *paths, DriverFault *fault, GError **error)
{
    if (driver->has_crashed && !start_shipped(driver, error))
        return false;
    g_autoptr(Json) request = json_object_new_array();
    for (; *paths; paths++)
        json_object_array_add(request, json_from_text(*paths));
    /* If this cannot be written the driver has died, which the wait then tells. */
    dprintf(driver->child.input, "%s\n", json_line(request));
    g_autoptr(Json) answer = await_answer(driver);
    driver->has_crashed = !answer;
    if (!answer)
        describe_end(driver, fault);
    else if (json_has(answer, "error"))
        *fault = (DriverFault){
            .message = g_strconcat("raised ", json_member_text(answer, "error"), NULL),
            .output = g_utf8_make_valid(driver->output->str, (gssize)driver->output->len),
        };
    return true;
}

bool driver_run(Driver *driver, const char *model, const char *inputs, const char *outputs,
                DriverFault *fault, GError **error)
{
    const char *const paths[] = {model, inputs, outputs, NULL};
    if (driver->which->shipped)
        return run_shipped(driver, paths, fault, error);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_extend(words, driver->which->command, NULL, NULL);
    for (const char *const *path = paths; *path; path++)
        g_ptr_array_add(words, (char *)*path);
    if (!start(driver, words, error))
        return false;
    await_answer(driver);
    if (driver->timed_out || driver->child.status)
        describe_end(driver, fault);
    return true;
}

bool driver_finish(Driver *driver, GError **error)
{
    if (!driver->which->shipped || driver->has_crashed)
        return true;
    close(driver->child.input);
    driver->child.input = -1;
    g_autoptr(Json) stray_answer = await_answer(driver);
    if (!stray_answer && !driver->timed_out && !driver->child.status)
        return true;
    g_auto(DriverFault) fault = {0};
    describe_end(driver, &fault);
    return fail(error, "after its last case, the driver for %s %s", driver->which->shipped, fault.message);
}
