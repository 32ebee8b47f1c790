#include "cli/sharing.h"

#include "ops/ingest/ingest.h"
#include "report/text/ingest_report.h"

static ExitCode run(const Invocation *invocation, GError **error)
{
    g_autoptr(Project) project = invocation_project(invocation, error);
    g_auto(Ingested) ingested = {0};
    g_autoptr(Remote) remote = NULL;
    if (!project || !sharing_open_if_asked(invocation, project, &remote, error))
        return EXIT_BAD_INPUT;
    if (!ingest_files(project, invocation->arguments, &invocation->flags.run, invocation_progress(),
                      &ingested, error))
        return EXIT_BAD_INPUT;
    ingest_note_faults(project, ingested.run);
    if (invocation_wants(invocation, "json"))
        ingest_print_json(&ingested);
    else
        ingest_print_text(&ingested);
    return sharing_push(project, remote, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command command_ingest = {
    .name = "ingest",
    .usage = "FILE...",
    .summary = "store a run's results in the history",
    .details = "Stores the files as one run. If any of them is damaged, nothing is stored.\n"
               "A FILE may be a folder, an archive, a compressed file, or - for standard input.",
    .flags = RUN_FLAGS " push remote",
    .formats = "text json",
    .least_arguments = 1,
    .most_arguments = -1,
    .run = run,
};
