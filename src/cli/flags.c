#include "cli/flags.h"

#include "base/text.h"
#include "report/term.h"

enum { HELP_COLUMN = 22 };

#define AT(field) offsetof(Flags, field)

static const Flag table[] = {
    {"directory", 'C', FLAG_PATHS, AT(global.folders), "DIR", "work as if started in DIR"},
    {"registry", 0, FLAG_PATH, AT(global.registry), "FILE",
     "the registry; by default the nearest unskip.yaml upward"},
    {"db", 0, FLAG_PATH, AT(global.db), "FILE",
     "the history; by default .unskip/history.db beside the registry"},
    {"help", 'h', FLAG_SWITCH, AT(global.help), NULL, "show this help"},
    {"version", 0, FLAG_SWITCH, AT(global.version), NULL, "show the version"},
    {"format", 0, FLAG_TEXT, AT(output.format), "FORMAT", "the form of the output"},
    {"all", 0, FLAG_SWITCH, AT(output.all), NULL, "do not shorten long lists"},
    {"samples", 0, FLAG_SWITCH, AT(output.samples), NULL, "also show a line for each sample (subtest)"},
    {"fail-on", 0, FLAG_TEXT, AT(output.fail_on), "LIST", "exit 1 only for these, with commas between"},
    {"verdict", 0, FLAG_TEXT, AT(output.verdict), "LIST", "list the entries with these verdicts, and why"},
    {"where", 0, FLAG_TEXTS, AT(query.where), "TERM",
     "only what has KEY=VALUE, or for which a condition holds; may be repeated"},
    {"rows", 0, FLAG_TEXT, AT(query.rows), "FACET", "the facet of the rows; by default op"},
    {"cols", 0, FLAG_TEXT, AT(query.columns), "FACET", "the facet of the columns; by default dtype"},
    {"in-run", 0, FLAG_TEXT, AT(query.only_run), "RUN", "only the run of this name or number"},
    {"keep", 0, FLAG_TEXT, AT(keep), "N", "how many runs of each config stay whole; by default 30"},
    {"dry-run", 0, FLAG_SWITCH, AT(dry_run), NULL, "only say what would be done"},
    {"push", 0, FLAG_SWITCH, AT(share.push), NULL, "then send the history's new runs to the team's remote"},
    {"push", 0, FLAG_SWITCH, AT(share.push), NULL, "also trim the team's remote", "push-trimming"},
    {"all", 0, FLAG_SWITCH, AT(share.pulls_all), NULL, "also fetch the results that no verdict needs",
     "all-results"},
    {"remote", 0, FLAG_PATH, AT(share.remote), "REMOTE",
     "git, git:NAME-OR-URL or postgresql://...; by default the registry's, or git"},
    {"jobs", 'j', FLAG_TEXT, AT(rerun.jobs), "N", "run this many batches at once"},
    {"timeout", 0, FLAG_TEXT, AT(rerun.timeout), "SECONDS",
     "how long a test may go without progress; by default the registry's"},
    {"memory", 0, FLAG_TEXT, AT(rerun.memory), "SIZE",
     "the most memory that a batch may hold, such as 4G; by default the registry's"},
    {"lift-skipif", 0, FLAG_SWITCH, AT(rerun.lift_skipif), NULL, "under pytest, also lift skipif and skipIf"},
    {"tests", 0, FLAG_PATH, AT(rerun.tests), "FILE", "only these tests, one a line"},
    {"strict", 0, FLAG_SWITCH, AT(output.strict), NULL, "stale entries block the commit"},
    {"progress", 0, FLAG_SWITCH, AT(rerun.progress), NULL,
     "print the progress as lines on standard error, for a log"},
    {"write", 0, FLAG_SWITCH, AT(edit.write), NULL, "apply the patch"},
    {"commit", 0, FLAG_SWITCH, AT(edit.commit), NULL,
     "apply the patch and commit just that, with the evidence", "commit-edits"},
    {"confirm", 0, FLAG_SWITCH, AT(edit.confirm), NULL,
     "try the patch, and leave out the edits that do not hold"},
    {"budget", 0, FLAG_TEXT, AT(rerun.budget), "TIME",
     "stop after this long, such as 20m, with what is proven"},
    {"build", 0, FLAG_PATH, AT(rerun.build), "COMMAND",
     "run this after each change to a list that is compiled in"},
    {"narrow", 0, FLAG_SWITCH, AT(edit.narrow), NULL, "also shrink entries to the tests that are not proven"},
    {"demote", 0, FLAG_SWITCH, AT(edit.demote), NULL, "also turn skips whose tests fail cleanly into xfails"},
    {"force", 0, FLAG_SWITCH, AT(edit.force), NULL, "delete the named entries without proof"},
    {"accept", 0, FLAG_SWITCH, AT(edit.accept), NULL, "free the unexpected passes of one run"},
    {"reason", 0, FLAG_TEXT, AT(edit.reason), "TEXT", "why the tests fail"},
    {"into", 0, FLAG_PATH, AT(edit.into), "FILE", "the included list or YAML file that gets the entries"},
    {"cause", 0, FLAG_TEXT, AT(edit.cause), "TEXT", "only the causes that hold this text"},
    {"issue", 0, FLAG_TEXT, AT(edit.issue), "URL", "where the failure is tracked"},
    {"owner", 0, FLAG_TEXT, AT(edit.owner), "NAME", "who looks after the entries"},
    {"config", 0, FLAG_TEXT, AT(edit.config), "NAME", "the config of the entries that have none"},
    {"expect", 0, FLAG_TEXT, AT(edit.expect), "WORD", "xfail, skip or flaky, in place of the list's own"},
    {"rtol", 0, FLAG_TEXTS, AT(compare.rtols), "[DTYPE=]X",
     "relative tolerance; by default 1e-3, and 1.6e-2 for bfloat16; may be repeated"},
    {"atol", 0, FLAG_TEXTS, AT(compare.atols), "[DTYPE=]X",
     "absolute tolerance; by default 1e-7; may be repeated"},
    {"no-dtype", 0, FLAG_SWITCH, AT(compare.no_dtype), NULL, "let the dtypes differ"},
    {"no-shape", 0, FLAG_SWITCH, AT(compare.no_shape), NULL, "let the shapes differ, if they broadcast"},
    {"mismatch-fraction", 0, FLAG_TEXT, AT(compare.mismatch_fraction), "X",
     "the share of each tensor's elements that may differ, from 0 to 1"},
    {"tag", 0, FLAG_TEXTS, AT(run.tags), "KEY=VALUE",
     "a facet of the whole run, such as config=cuda; may be repeated"},
    {"run", 0, FLAG_TEXT, AT(run.name), "NAME",
     "name the run; files that share a name and a config are one run"},
    {"shard", 0, FLAG_TEXT, AT(run.shard), "I/N", "shard I of N, counted from 1"},
    {"at", 0, FLAG_TEXT, AT(run.at), "TIME", "when it ran; by default the files' timestamp, or else now"},
    {"commit", 0, FLAG_TEXT, AT(run.commit), "REV", "the commit that it ran on; by default HEAD"},
    {"branch", 0, FLAG_TEXT, AT(run.branch), "NAME", "the branch that it ran on; by default the current one"},
    {"exit-status", 0, FLAG_TEXT, AT(run.exit_status), "N",
     "how the runner exited; or one for each FILE, with commas between"},
    {"complete", 0, FLAG_SWITCH, AT(run.complete), NULL,
     "the run lists every test, so an absent test is gone"},
    {"lifted", 0, FLAG_SWITCH, AT(run.lifted), NULL, "the skips were switched off for this run"},
    {"list", 0, FLAG_SWITCH, AT(run.list), NULL, "the files are test names, one a line: known, but not run"},
};

const Flag *flag_named(const char *name)
{
    const Flag *flag = table;
    while (!g_str_equal(text_or(flag->key, flag->name), name))
        flag++;
    return flag;
}

static void *field_of(Flags *flags, const Flag *flag)
{
    return (char *)flags + flag->offset;
}

bool flag_is_list(const Flag *flag)
{
    return flag->kind == FLAG_TEXTS || flag->kind == FLAG_PATHS;
}

static bool check_text(const Flag *flag, const char *value, GError **error)
{
    if (value && !g_utf8_validate(value, -1, NULL))
        return fail(error, "the value of --%s is not UTF-8", flag->name);
    return true;
}

static bool check_texts(Flags *flags, GError **error)
{
    for (const Flag *flag = table; flag < table + G_N_ELEMENTS(table); flag++) {
        if (flag->kind == FLAG_TEXT && !check_text(flag, *(char **)field_of(flags, flag), error))
            return false;
        if (flag->kind != FLAG_TEXTS)
            continue;
        for (char **value = *(char ***)field_of(flags, flag); value && *value; value++)
            if (!check_text(flag, *value, error))
                return false;
    }
    return true;
}

static bool fail_unknown_flag(const char *message, char **names, GError **error)
{
    const char *typed = strchr(message, '-');
    g_autofree char *word = typed ? g_strndup(typed, strcspn(typed, "=")) : g_strdup(message);
    g_auto(GStrv) spelt = g_new0(char *, g_strv_length(names) + 1);
    for (guint i = 0; names[i]; i++)
        spelt[i] = g_strconcat("--", flag_named(names[i])->name, NULL);
    return fail_unknown(error, "flag", word, (const char *const *)spelt);
}

static void drop_separator(char **words)
{
    for (char **word = words + 1; *word; word++) {
        if (g_str_equal(*word, "--")) {
            g_free(*word);
            memmove(word, word + 1, (g_strv_length(word + 1) + 1) * sizeof *word);
            return;
        }
    }
}

/* Values are taken as file names, which GLib leaves unconverted whatever the locale. */
static GOptionArg argument_kind(const Flag *flag)
{
    if (flag->kind == FLAG_SWITCH)
        return G_OPTION_ARG_NONE;
    return flag_is_list(flag) ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_FILENAME;
}

bool flags_parse(Flags *flags, const char *names, FlagPlace place, char ***words, GError **error)
{
    g_auto(GStrv) listed = g_strsplit(names, " ", -1);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, g_strv_length(listed) + 1);
    for (guint i = 0; listed[i]; i++) {
        const Flag *flag = flag_named(listed[i]);
        entries[i] = (GOptionEntry){
            .long_name = flag->name,
            .short_name = flag->letter,
            .arg = argument_kind(flag),
            .arg_data = field_of(flags, flag),
        };
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_strict_posix(context, place == FLAGS_BEFORE_WORDS);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) fault = NULL;
    if (!g_option_context_parse_strv(context, words, &fault)) {
        if (fault->code == G_OPTION_ERROR_UNKNOWN_OPTION)
            return fail_unknown_flag(fault->message, listed, error);
        return fail(error, "%c%s", g_ascii_tolower(*fault->message), fault->message + 1);
    }
    if (place == FLAGS_ANYWHERE)
        drop_separator(*words);
    return check_texts(flags, error);
}

void flags_clear(Flags *flags)
{
    for (const Flag *flag = table; flag < table + G_N_ELEMENTS(table); flag++) {
        if (flag_is_list(flag))
            g_clear_pointer((char ***)field_of(flags, flag), g_strfreev);
        else if (flag->kind != FLAG_SWITCH)
            g_clear_pointer((char **)field_of(flags, flag), g_free);
    }
}

void flags_print_help(const char *names)
{
    g_auto(GStrv) listed = g_strsplit(names, " ", -1);
    for (char **name = listed; *name; name++) {
        const Flag *flag = flag_named(*name);
        g_autofree char *letter = flag->letter ? g_strdup_printf("-%c, ", flag->letter) : g_strdup("");
        g_autofree char *synopsis =
            g_strdup_printf("  %s--%s %s ", letter, flag->name, text_or(flag->value_name, ""));
        term_pad(STYLE_COMMAND, synopsis, HELP_COLUMN + 2);
        term_line(STYLE_PLAIN, "%s", flag->help);
    }
}
