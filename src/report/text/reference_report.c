#include "report/text/reference_report.h"

#include "base/clock.h"
#include "report/json_parts.h"

#include <stdio.h>

static void print_now(Json *line)
{
    json_print(line);
    fflush(stdout);
    json_object_put(line);
}

void reference_print_begin(const Run *header, const char *packages)
{
    Json *line = json_object_new_object();
    Json *tags = facets_to_json(header->tags);
    g_autofree char *now = clock_format(g_get_real_time());
    json_set_int(line, "unskip", 1);
    json_set_text(line, "timestamp", now);
    json_set_bool(line, "lifted", header->lifted);
    if (packages)
        json_set_text(line, "packages", packages);
    json_set_text(tags, "config", header->config);
    json_object_object_add(line, "tags", tags);
    print_now(line);
}

void reference_print_start(const Test *test)
{
    Json *line = json_object_new_object();
    json_set_text(line, "start", test->id);
    print_now(line);
}

void reference_print_result(const Result *result)
{
    print_now(json_from_result(&result->test, result));
}

void reference_print_end(void)
{
    Json *line = json_object_new_object();
    json_set_bool(line, "end", true);
    print_now(line);
}
