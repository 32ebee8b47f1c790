#include "report/ci/status_markdown.h"

#include "report/ci/annotate.h"
#include "report/ci/ci_markdown.h"

char *status_markdown(const StatusReport *report)
{
    g_autoptr(Annotations) annotations = annotate_status(report, 0);
    return ci_markdown(annotations, G_MAXSIZE);
}
