#include "import/folder/file_names.h"

#include "import/generic/line_spelling.h"
#include "import/generic/lines.h"

bool file_name_read(G_GNUC_UNUSED const Include *include, const char *name, Entry *entry)
{
    return lines_select_plain(entry->match, name);
}

char *file_name_spell(const Test *test, const GPtrArray *names, const ListAddition *addition)
{
    if (!names->len && *test->suite)
        return g_strconcat(test->suite, ".", test->name, NULL);
    /* One name tells the style as well as all do, and this is asked for each test. */
    g_autoptr(GPtrArray) model = g_ptr_array_new();
    if (names->len)
        g_ptr_array_add(model, names->pdata[0]);
    return line_spell(test, line_spellings_of(model), model, addition);
}
