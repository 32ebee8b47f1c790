#include "report/text/ingest_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"

static const char *const effect_names[] = {"stored", "extended", "corrected", "unchanged"};

void ingest_note_faults(Project *project, const Run *run)
{
    g_autofree char *incomplete = run->extent.claimed_complete ? run_why_incomplete(run) : NULL;
    if (run_why_broken(run) && !run->extent.trimmed)
        project_note(project, "the run is broken: %s", run_why_broken(run));
    if (incomplete)
        project_note(project, "the run is not complete: %s", incomplete);
}

void ingest_print_text(const Ingested *ingested)
{
    static const char *const verbs[] = {"Stored", "Added to", "Corrected the flags of",
                                        "Nothing new: the files are already in"};
    const Run *run = ingested->run;
    g_autofree char *label = run_label(run);
    g_autofree char *counts = phrase_run_counts(run);
    term_put(STYLE_PLAIN, "%s %s", verbs[ingested->effect], label);
    if (!g_str_equal(run->config, DEFAULT_CONFIG))
        term_put(STYLE_PLAIN, ", config %s", run->config);
    if (run->kind == RUN_LIST)
        term_put(STYLE_PLAIN, ", a list");
    if (run_is_complete(run))
        term_put(STYLE_PLAIN, ", complete");
    if (run->lifted)
        term_put(STYLE_PLAIN, ", lifted");
    if (run->code.dirty)
        term_put(STYLE_PLAIN, ", on uncommitted changes");
    term_line(STYLE_PLAIN, ", with %s", counts);
}

void ingest_print_json(const Ingested *ingested)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_text(root, "effect", effect_names[ingested->effect]);
    json_object_object_add(root, "run", json_from_run(ingested->run));
    json_print(root);
}
