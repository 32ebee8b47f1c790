#include "report/text/merge_report.h"

#include "report/json_parts.h"
#include "report/term.h"

void merge_print_text(const Merged *merged)
{
    term_line(STYLE_PLAIN, "Runs: %u added, %u extended, %u already there.", merged->added, merged->extended,
              merged->known);
}

void merge_print_json(const Merged *merged)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_int(root, "added", merged->added);
    json_set_int(root, "extended", merged->extended);
    json_set_int(root, "known", merged->known);
    json_print(root);
}
