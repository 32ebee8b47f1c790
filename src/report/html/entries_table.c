#include "report/html/entries_table.h"

#include "report/doubt_phrases.h"
#include "report/evidence_phrases.h"
#include "report/html/html.h"
#include "report/phrases.h"

/* Laying out thousands of rows takes a browser seconds, so the rest wait for the script to show them. */
enum { PAGE_SIZE = 100 };

static void print_filter(const Judgement *judgement)
{
    html_put("<form data-search='td' data-page='%d'><input type='search' aria-label='Find an entry' "
             "placeholder='Find an id, file, reason or owner'><select aria-label='Verdict'>"
             "<option value=''>All verdicts</option><option value='",
             PAGE_SIZE);
    for (Verdict verdict = 0; verdict_is_stale(verdict); verdict++)
        html_put("%s%s", verdict ? " " : "", verdict_names[verdict]);
    html_put("'>stale: can go (%u)</option>", judgement_stale_count(judgement));
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (judgement->counts[verdict])
            html_put("<option value='%s'>%s (%u)</option>", verdict_names[verdict], verdict_names[verdict],
                     judgement->counts[verdict]);
    html_put("</select><output></output></form>\n");
}

static void print_detail(const char *label, const char *value)
{
    if (value)
        html_put(" <small>%s: %s</small>", label, value);
}

static void print_issue(const char *issue)
{
    /* Any other scheme, such as javascript:, could do more than open a page. */
    if (issue && (g_str_has_prefix(issue, "https://") || g_str_has_prefix(issue, "http://")))
        html_put(" <small>issue: <a href='%s' rel='noreferrer'>%s</a></small>", issue, issue);
    else
        print_detail("issue", issue);
}

static void print_cells(const Overview *overview, const Assessment *assessment)
{
    const Entry *entry = assessment->entry;
    g_autofree char *place = phrase_place(entry);
    g_autofree char *covers = entry_describe(entry);
    g_autofree char *why = phrase_argument(overview->judgement, assessment);
    html_put("<td><span class='chip %s' title='%s'>%s</span></td>", html_verdict_class(assessment->verdict),
             verdict_gloss(assessment->verdict), verdict_names[assessment->verdict]);
    html_put("<td><b>%s</b> <small>%s at %s</small> <small><code>%s</code></small></td><td>%s", entry->id,
             expect_names[entry->expect], place, covers, entry->notes.reason);
    print_detail("owner", entry->notes.owner);
    print_detail("expires", entry->dates.expires);
    print_issue(entry->notes.issue);
    g_autofree char *doubt = phrase_doubt(assessment);
    html_put("</td><td>%s", why);
    print_detail("doubt", doubt);
    html_put("</td>");
}

void html_print_entries(const Overview *overview)
{
    g_autoptr(GPtrArray) ranked = status_ranked(overview->judgement);
    html_put("<section id='entries'><h2>Entries</h2>\n");
    if (!ranked->len) {
        html_put("<p class='dim'>The registry has no entries.</p></section>\n");
        return;
    }
    html_put("<p class='dim'>Most useful first. A cell is one test in one config; "
             "<code>unskip explain ID</code> shows them all.</p>");
    print_filter(overview->judgement);
    html_put("<div class='wide'><table class='entries'><thead><tr><th>Verdict</th><th>Entry</th>"
             "<th>Reason</th><th>Evidence</th></tr></thead><tbody>\n");
    for (guint i = 0; i < ranked->len; i++) {
        const Assessment *assessment = ranked->pdata[i];
        html_put("<tr data-kind='%s'%s>", verdict_names[assessment->verdict], i < PAGE_SIZE ? "" : " hidden");
        print_cells(overview, assessment);
        html_put("</tr>\n");
    }
    html_put("</tbody></table></div><button type='button' hidden></button></section>\n");
}
