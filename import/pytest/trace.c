#include "import/pytest/trace.h"

#include "base/text.h"
#include "model/match/entry.h"

#define TRACERS "__import__('unskip_marks')."

static size_t start_of_line(const char *text, unsigned line)
{
    size_t at = 0;
    for (unsigned number = 1; number < line && text[at]; number++)
        at = span_whole_line(text, at).end;
    return span_line(text, at).start;
}

/* Every test of the function may reach a mark in its body. */
static void trace_function(const SourceMark *mark, Splices *splices)
{
    size_t start = start_of_line(splices->text, mark->function_line);
    g_autofree char *indent = span_indent(splices->text, start);
    g_autofree char *decorator = g_strdup_printf("%s@" TRACERS "within('%s')\n", indent, mark->key);
    splices_insert(splices, start, decorator);
}

/* The mark stays as an argument, since it may have a condition of its own. */
static void trace_applied(const SourceMark *mark, Splices *splices)
{
    const char *name_end = strstr(splices->text + mark->span.start, "marker") + strlen("marker");
    size_t bracket = (size_t)(strchr(name_end, '(') - splices->text);
    g_autofree char *call = g_strdup_printf(TRACERS "applied('%s', ", mark->key);
    splices_replace(splices, (Span){mark->span.start, bracket + 1}, call);
}

static void replace_with(const SourceMark *mark, const char *tracer, Splices *splices)
{
    g_autoptr(GString) call = g_string_new(NULL);
    g_string_printf(call, TRACERS "%s('%s'", tracer, mark->key);
    /* Failures should name the lines that the file really has. */
    for (size_t at = mark->span.start; at < mark->span.end; at++)
        if (text_is_line_end(splices->text + at))
            g_string_append_c(call, '\n');
    g_string_append_c(call, ')');
    splices_replace(splices, mark->span, call->str);
}

void pytest_marks_trace(const GPtrArray *entries, Splices *splices)
{
    for (guint i = 0; i < entries->len; i++) {
        const SourceMark *mark = ((Entry *)entries->pdata[i])->mark;
        if (mark->form == MARK_APPLIED || mark->form == MARK_CALLED)
            trace_function(mark, splices);
        if (mark->form == MARK_APPLIED)
            trace_applied(mark, splices);
        else
            replace_with(mark, mark->form == MARK_CALLED ? "reached" : "on", splices);
    }
}
