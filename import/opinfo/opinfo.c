#include "import/opinfo/opinfo.h"

#include "base/text.h"
#include "import/common/account.h"
#include "import/opinfo/add.h"
#include "import/opinfo/edit.h"
#include "import/opinfo/entries.h"

static void report_unparsed(const char *path, const OpScan *scan, Registry *registry)
{
    const char *call = "DecorateInfo(";
    for (guint i = 0; i < scan->flow->unparsed->len; i++) {
        const PyNode *node = scan->flow->unparsed->pdata[i];
        g_autofree char *source = py_unparsed_source(scan->tree, node);
        for (const char *at = source; at && (at = strstr(at, call)); at += strlen(call))
            import_pass_over(registry, path, node->line + text_line_at(source, (size_t)(at - source)) - 1,
                             "a DecorateInfo in code that unskip does not follow");
    }
}

static void report_sample_rules(const char *path, const OpScan *scan, Registry *registry)
{
    for (guint i = 0; i < scan->flow->calls->len; i++) {
        const PyNode *call = scan->flow->calls->pdata[i];
        if (g_str_equal(py_callee(call), "XFailRule") || g_str_equal(py_callee(call), "SkipRule"))
            import_pass_over(registry, path, call->line, "%s: it masks single samples", py_callee(call));
    }
}

static bool load(const Include *include, Registry *registry, GError **error)
{
    g_autoptr(GError) fault = NULL;
    const char *text = sources_read(include->sources, include->path, &fault);
    g_autoptr(OpScan) scan = text ? op_scan_new(include->path, text, &fault) : NULL;
    if (!scan) {
        import_pass_over_file(registry, include->path, fault);
        return true;
    }
    for (guint i = 0; i < scan->decorations->len; i++)
        if (!decoration_load(include, scan, scan->decorations->pdata[i], registry, error))
            return false;
    report_unparsed(include->path, scan, registry);
    report_sample_rules(include->path, scan, registry);
    return true;
}

const ListFormat format_opinfo = {
    .name = "opinfo",
    .load_source = load,
    .edit = opinfo_edit,
    .add = opinfo_add,
    .can_say = opinfo_can_say,
    .serves_many_files = true,
    .usual_path = "(^|/)(common_methods_invocations|_internal/hop_db|opinfo/definitions/(?!__)\\w+)\\.py$",
    .preset = "opinfo",
    .needs_preset = true,
};
