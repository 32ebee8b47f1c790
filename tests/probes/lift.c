/* Usage: lift-probe share|wait|refuse [FILE NEW-TEXT]... -- [COMMAND...]. Runs the command as a child while
 * the files are patched under the journal. The text DELETE deletes its file. */
#include "base/child.h"
#include "base/file.h"
#include "base/journal.h"

enum { REFUSED = 2 };

static bool patch(Journal *journal, char **pairs, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(Replacement));
    for (char **pair = pairs; !g_str_equal(*pair, "--"); pair += 2) {
        char *text = file_read_source(pair[0], error);
        if (!text)
            return false;
        g_ptr_array_add(texts, text);
        Replacement file = {.path = pair[0], .text = pair[1], .old_text = text};
        if (g_str_equal(file.text, "DELETE"))
            file.text = NULL;
        g_array_append_val(files, file);
    }
    return journal_patch(journal, (Replacement *)files->data, files->len, error);
}

static bool run_command(char **words, GError **error)
{
    while (!g_str_equal(*words, "--"))
        words++;
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    for (char **word = words + 1; *word; word++)
        g_ptr_array_add(command, *word);
    if (!command->len)
        return true;
    g_auto(GStrv) environment = g_get_environ();
    Child child;
    bool ok = child_start(&(ChildPlan){.words = command, .environment = environment}, &child, error);
    while (!child_has_ended(&child) && !children_stop_signal())
        child_await_any((Child *[]){&child}, 1);
    child_clear(&child);
    children_sweep();
    return ok;
}

static bool run(char **words, GPtrArray *notes, GError **error)
{
    static const char *const accesses[] = {
        [JOURNAL_SHARE] = "share", [JOURNAL_WAIT] = "wait", [JOURNAL_REFUSE] = "refuse", NULL};
    children_supervise();
    g_autoptr(Journal) journal =
        journal_open(".", choose_word("access", words[0], accesses, NULL), notes, error);
    return journal && patch(journal, words + 1, error) && run_command(words + 1, error) &&
           journal_restore(journal, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    bool ok = run(argv + 1, notes, &error);
    for (guint i = 0; i < notes->len; i++)
        fprintf(stderr, "%s\n", (char *)notes->pdata[i]);
    if (ok)
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return REFUSED;
}
