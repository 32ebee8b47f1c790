#include "import/onnxruntime/narrow.h"

#include "base/text.h"
#include "import/common/regex_narrowing.h"

void onnxruntime_narrow(Edit *change, const JsoncNode *regex, Splices *splices)
{
    g_autoptr(GPtrArray) kept = points_values(change->narrowing.kept, "name");
    g_autoptr(GPtrArray) freed = points_values(change->narrowing.freed, "name");
    for (guint i = 0; i < freed->len; i++) {
        if (texts_sorted_have(kept, freed->pdata[i])) {
            edit_refuse(change, "a regex over names cannot free '%s' in only some configs or suites",
                        (char *)freed->pdata[i]);
            return;
        }
    }
    Unseen unseen = change->narrowing.spares_unseen ? UNSEEN_STAY : UNSEEN_MAY_GO;
    g_autofree char *narrowed = freed->len ? regex_narrow(regex->text, kept, freed, unseen) : NULL;
    if (!narrowed) {
        edit_refuse(change, "no regex over names tells the tests to keep from those to free");
        return;
    }
    g_autofree char *written = jsonc_quote(narrowed);
    splices_replace(splices, (Span){regex->start, regex->end}, written);
}
