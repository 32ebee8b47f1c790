#include "rerun/runner_listing.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "rerun/sharded_program.h"

enum { MOST_DEPTH = 8 };

static void add_target(void *targets, const Test *test)
{
    g_ptr_array_add(targets, target_new(test));
}

/* A name with a line break cannot be asked for, but it must be known. */
static void add_node_ids(Json *node_ids, GPtrArray *targets)
{
    for (size_t i = 0; i < json_length(node_ids); i++)
        runner_parse_name(text_or(json_text(json_at(node_ids, i)), "?"), add_target, targets);
}

static void traced_test_free(void *data)
{
    TracedTest *traced = data;
    g_free(traced->id);
    g_strfreev(traced->keys);
    g_free(traced->positions);
    g_free(traced);
}

static TracedTest *read_traced_test(Json *object)
{
    Json *keys = json_member(object, "keys");
    TracedTest *traced = g_new(TracedTest, 1);
    traced->id = test_id_parse(text_or(json_member_text(object, "test"), "?"));
    traced->positions = g_strdup(json_member_text(object, "positions"));
    traced->keys = g_new0(char *, json_length(keys) + 1);
    for (size_t i = 0; i < json_length(keys); i++)
        traced->keys[i] = g_strdup(text_or(json_text(json_at(keys, i)), "?"));
    return traced;
}

static void read_plugin_list(const char *text, RunnerListing *listing)
{
    g_autoptr(Json) root = json_parse(text, MOST_DEPTH);
    add_node_ids(json_member(root, "selected"), listing->selected);
    add_node_ids(json_member(root, "others"), listing->others);
    Json *traced = json_member(root, "traced");
    for (size_t i = 0; i < json_length(traced); i++)
        g_ptr_array_add(listing->traced, read_traced_test(json_at(traced, i)));
    Json *unloaded = json_member(root, "unloaded");
    for (size_t i = 0; i < json_length(unloaded); i++)
        g_ptr_array_add(listing->unloaded_files, g_strdup(text_or(json_text(json_at(unloaded, i)), "?")));
    listing->leaves_out_files = json_member_true(root, "leaves_out_files");
    listing->cuts_files = json_member_true(root, "cuts_files");
    listing->packages = g_strdup(json_member_text(root, "packages"));
}

static void list_programs(const RunnerSetup *setup, RunnerListing *listing, GPtrArray *notes)
{
    const GPtrArray *programs = setup->survey->programs;
    for (guint i = 0; i < programs->len && !runner_setup_must_stop(setup); i++) {
        g_autoptr(GError) fault = NULL;
        if (sharded_program_list(programs->pdata[i], setup, add_target, listing->selected, &fault))
            continue;
        g_ptr_array_add(notes, g_strdup_printf("%s; store a run of lit first, with `unskip ingest FILE`",
                                               fault->message));
        g_ptr_array_add(listing->unloaded_files, g_strdup(((ShardedProgram *)programs->pdata[i])->path));
    }
}

RunnerListing *runner_listing_read(const Job *job, GPtrArray *notes)
{
    const RunnerSetup *setup = job->launch->setup;
    const Runner *runner = runner_of(setup->settings);
    RunnerListing *listing = g_new0(RunnerListing, 1);
    listing->selected = targets_new();
    listing->others = targets_new();
    listing->traced = g_ptr_array_new_with_free_func(traced_test_free);
    listing->unloaded_files = g_ptr_array_new_with_free_func(g_free);
    if (job->state != JOB_EXITED && job->state != JOB_RUNNING)
        return listing;
    g_autofree char *text = file_read_text(launch_list_path(job->launch), NULL);
    if (runner->has_plugin) {
        read_plugin_list(text_or(text, ""), listing);
        return listing;
    }
    runner->parse_list(text_or(text, ""), add_target, listing->selected);
    list_programs(setup, listing, notes);
    listing->leaves_out_files = runner->may_select_part && runner->may_select_part(setup->settings);
    return listing;
}

void runner_listing_free(RunnerListing *listing)
{
    g_ptr_array_unref(listing->selected);
    g_ptr_array_unref(listing->others);
    g_ptr_array_unref(listing->traced);
    g_ptr_array_unref(listing->unloaded_files);
    g_free(listing->packages);
    g_free(listing);
}
