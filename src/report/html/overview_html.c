#include "base/embedded.h"
#include "base/text.h"
#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/html/html.h"
#include "report/html/overview_report.h"
#include "report/html/page_data.h"
#include "report/phrases.h"

#include <stdio.h>

#define PAGE_FOLDER "src/report/html/page/"

static char *join_page_files(const char *suffix)
{
    GString *text = g_string_new(NULL);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, PAGE_FOLDER) && g_str_has_suffix(file->path, suffix))
            g_string_append(text, file->text);
    return g_string_free(text, FALSE);
}

/* A page of one file has nowhere to import from, so its modules become one. */
static char *join_scripts(void)
{
    g_autofree char *modules = join_page_files(".js");
    g_autoptr(GRegex) links = g_regex_new("^import [^;]*;\n|^export ", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(links, modules, -1, 0, "", 0, NULL);
}

static char *policy_hash(const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* A second line of defence: the browser runs our script only, and fetches nothing. */
static void print_policy(const char *style, const char *script)
{
    g_autofree char *style_hash = policy_hash(style);
    g_autofree char *script_hash = policy_hash(script);
    html_put("<meta http-equiv='Content-Security-Policy' "
             "content=\"default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'\">\n",
             style_hash, script_hash);
}

/* Some CI servers show their artifacts with scripts switched off. */
static void print_without_script(const Overview *overview)
{
    const Judgement *judgement = overview->judgement;
    g_autoptr(GPtrArray) ranked = status_ranked(judgement);
    html_put("<noscript><h1>%u of %u %s can go</h1>", judgement_stale_count(judgement), ranked->len,
             text_plural(ranked->len, "entry", "entries"));
    html_put("<p><code>%s prune --write</code> deletes what can go. The rest of this report needs scripts: "
             "save the file, and open it from your disk.</p>",
             overview->project->program);
    html_put("<table><tr><th>Verdict</th><th>Entry</th><th>Reason</th><th>Evidence</th></tr>\n");
    for (guint i = 0; i < ranked->len; i++) {
        const Assessment *assessment = ranked->pdata[i];
        g_autofree char *place = phrase_place(assessment->entry);
        g_autofree char *why = phrase_argument(judgement, assessment);
        html_put("<tr><td>%s</td><td>%s at %s</td><td>%s</td><td>%s", verdict_names[assessment->verdict],
                 assessment->entry->id, place, text_or(assessment->entry->notes.reason, ""), why);
        g_autofree char *doubt = phrase_doubt(assessment);
        if (doubt)
            html_put("<small>doubt: %s</small>", doubt);
        html_put("</td></tr>\n");
    }
    html_put("</table></noscript>\n");
}

void overview_print_html(const Overview *overview)
{
    g_autofree char *folder = g_canonicalize_filename(overview->project->paths.folder, NULL);
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *style = join_page_files(".css");
    g_autofree char *script = join_scripts();
    g_autofree char *data = page_data_encode(overview);
    html_put("<!DOCTYPE html><html lang='en'><head><meta charset='utf-8'>"
             "<meta name='viewport' content='width=device-width, initial-scale=1'>\n");
    print_policy(style, script);
    html_put("<title>%s: unskip report</title>\n", name);
    printf("<style>%s</style></head>\n", style);
    html_put("<body><header><p class='brand'><b>%s</b> unskip report</p></header><main>\n", name);
    print_without_script(overview);
    printf("</main><script id='data' type='application/gzip'>%s</script>\n", data);
    printf("<script type='module'>%s</script></body></html>\n", script);
}
