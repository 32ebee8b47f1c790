#include "import/pytest/edit.h"

bool pytest_marks_edit(const char *path G_GNUC_UNUSED, const GPtrArray *edits, Splices *splices G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    for (guint i = 0; i < edits->len; i++)
        edit_refuse(edits->pdata[i], "a mark has to be edited by hand");
    return true;
}
