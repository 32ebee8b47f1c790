#include "cli/command.h"

#include "ops/ingest/ingest.h"
#include "report/json_parts.h"
#include "report/phrases.h"

static const char *const effect_names[] = {"stored", "extended", "corrected", "unchanged"};

static void print_text(const Ingested *ingested)
{
    static const char *const verbs[] = {"Stored", "Added to", "Corrected the flags of",
                                        "Nothing new: the files are already in"};
    const Run *run = ingested->run;
    g_autofree char *label = run_label(run), *counts = phrase_run_counts(run);
    term_put(STYLE_PLAIN, "%s %s", verbs[ingested->effect], label);
    if (!g_str_equal(run->config, DEFAULT_CONFIG))
        term_put(STYLE_PLAIN, ", config %s", run->config);
    term_line(STYLE_PLAIN, "%s%s%s%s, with %s", run->kind == RUN_LIST ? ", a list" : "",
              run_is_complete(run) ? ", complete" : "", run->lifted ? ", lifted" : "",
              run->dirty ? ", on uncommitted changes" : "", counts);
}

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    g_auto(Ingested) ingested = {0};
    if (!project || !ingest_files(project, invocation->arguments, &invocation->flags.run,
                                  invocation_progress(), &ingested, error))
        return EXIT_BAD_INPUT;
    g_autofree char *incomplete = ingested.run->claimed_complete ? run_why_incomplete(ingested.run) : NULL;
    if (run_why_broken(ingested.run) && !ingested.run->trimmed)
        project_note(project, "the run is broken: %s", run_why_broken(ingested.run));
    if (incomplete)
        project_note(project, "the run is not complete: %s", incomplete);
    if (!invocation_wants(invocation, "json")) {
        print_text(&ingested);
        return EXIT_FINE;
    }
    g_autoptr(Json) root = json_object_new_object();
    json_set_text(root, "effect", effect_names[ingested.effect]);
    json_object_object_add(root, "run", json_from_run(ingested.run));
    json_print(root);
    return EXIT_FINE;
}

const Command command_ingest = {
    .name = "ingest",
    .usage = "FILE...",
    .summary = "store a run's results in the history",
    .details = "Stores the files as one run. If any of them is damaged, nothing is stored.\n"
               "A FILE may be a folder, an archive, a compressed file, or - for standard input.",
    .flags = RUN_FLAGS,
    .formats = "text json",
    .least_arguments = 1,
    .most_arguments = -1,
    .run = run,
};
