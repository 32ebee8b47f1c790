#include "base/embedded.h"
#include "base/text.h"
#include "report/html/entries_table.h"
#include "report/html/heat_map.h"
#include "report/html/html.h"
#include "report/html/overview_report.h"
#include "report/html/trend_chart.h"
#include "report/phrases.h"
#include "report/text/status_report.h"

#include <stdio.h>

#define STYLE_PATH "src/report/html/page/report.css"
#define SCRIPT_PATH "src/report/html/page/report.js"

static char *policy_hash(const char *path)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)embedded_text(path), -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static void print_head(const char *name)
{
    g_autofree char *style = policy_hash(STYLE_PATH);
    g_autofree char *script = policy_hash(SCRIPT_PATH);
    html_put("<!DOCTYPE html><html lang='en'><head><meta charset='utf-8'>"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n");
    /* A second line of defence: the browser runs our script only, and fetches nothing. */
    html_put("<meta http-equiv='Content-Security-Policy' "
             "content=\"default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'\">\n",
             style, script);
    html_put("<title>%s: unskip report</title>\n", name);
    printf("<style>%s</style></head>\n", embedded_text(STYLE_PATH));
}

static void print_claim(const Overview *overview)
{
    const Judgement *judgement = overview->judgement;
    guint stale = judgement_stale_count(judgement);
    guint entries = judgement->assessments->len;
    g_autofree char *basis = status_describe_basis(overview->project->history, judgement);
    g_autofree char *hidden = phrase_count(judgement->hidden_tests, "passing test", "passing tests");
    if (stale)
        html_put("<h1>%u of %u %s can go</h1>", stale, entries, text_plural(entries, "entry", "entries"));
    else
        html_put("<h1>No entry is proven stale</h1>");
    html_put("<p>The registry was %s.", basis);
    if (judgement->hidden_tests)
        html_put(" It hides <b>%s</b>.", hidden);
    if (stale)
        html_put(" <code>unskip prune</code> prints the patch that deletes what can go.");
    if (!history_run_count(overview->project->history))
        html_put(" <code>unskip ingest FILE</code> stores a run’s results, such as JUnit XML.");
    html_put("</p>\n");
}

static void print_counts(const Judgement *judgement)
{
    html_put("<ul class='counts'>");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (judgement->counts[verdict])
            html_put("<li><a class='%s' href='#entries' data-verdict='%s'><b>%u</b> %s "
                     "<small>%s</small></a></li>\n",
                     html_verdict_class(verdict), verdict_names[verdict], judgement->counts[verdict],
                     verdict_names[verdict], verdict_gloss(verdict));
    html_put("</ul>\n");
}

/* Whoever opens the page did not see standard error. */
static void print_notes(const Overview *overview)
{
    const Project *project = overview->project;
    g_autofree char *dirty = status_describe_dirty(overview->judgement);
    html_put("<ul class='notes'>");
    if (dirty)
        html_put("<li>%s</li>\n", dirty);
    g_autoptr(GPtrArray) includes = registry_describe_includes(project->registry);
    for (guint i = 0; i < includes->len; i++)
        html_put("<li>%s</li>\n", (char *)includes->pdata[i]);
    for (guint i = 0; i < overview->judgement_notes; i++)
        html_put("<li>%s</li>\n", (char *)project->notes->pdata[i]);
    html_put("</ul>\n");
}

void overview_print_html(const Overview *overview)
{
    g_autofree char *folder = g_canonicalize_filename(overview->project->paths.folder, NULL);
    g_autofree char *name = g_path_get_basename(folder);
    print_head(name);
    html_put("<body><nav><b>%s: unskip report</b>", name);
    for (const HeatMap *map = overview->maps; map < overview->maps + HEAT_MAP_COUNT; map++)
        html_put("<a href='#%s'>%s × %s</a>", map->query.column_key, map->query.row_key,
                 map->query.column_key);
    html_put("<a href='#trend'>Over time</a><a href='#entries'>Entries</a></nav><header>\n");
    print_claim(overview);
    print_counts(overview->judgement);
    print_notes(overview);
    html_put("</header><main>\n");
    for (int i = 0; i < HEAT_MAP_COUNT; i++)
        html_print_heat_map(&overview->maps[i]);
    html_print_trends(overview);
    html_print_entries(overview);
    printf("</main><script>%s</script></body></html>\n", embedded_text(SCRIPT_PATH));
}
