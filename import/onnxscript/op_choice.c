#include "import/onnxscript/op_choice.h"

#include "base/text.h"

/* An op may be listed a second time for complex inputs. The harness applies the calls on either to both. */
static const OpInfoCall *find_info(const OpTable *scan, const char *spelt_op, const Point *point)
{
    bool is_complex = g_str_has_prefix(facets_get(point->facets, "dtype"), "complex");
    const OpInfoCall *found = NULL;
    for (guint i = 0; i < scan->infos->len; i++) {
        const OpInfoCall *info = &g_array_index(scan->infos, OpInfoCall, i);
        g_autofree char *spelt = g_strdelimit(g_strdup(info->op), ".", '_');
        if (!g_str_equal(spelt, spelt_op))
            continue;
        if (!found || py_is(py_argument(info->call, "complex", -1), PY_NAME, "True") == is_complex)
            found = info;
    }
    return found;
}

static const char *written_variant(const Mask *mask)
{
    const PyNode *variant = mask->kind == MASK_TOLERANCE ? NULL : mask_argument(mask, "variant_name");
    return variant && variant->kind == PY_STRING ? variant->text : "";
}

/* The list's own words for `whole`, if it names that as a variant. */
static OpChoice find_named_variant(const OpTable *scan, const char *whole, const Point *point)
{
    for (guint i = 0; i < scan->masks->len; i++) {
        const Mask *mask = &g_array_index(scan->masks, Mask, i);
        const char *variant = written_variant(mask);
        if (*variant && g_str_equal(onnxscript_spell(scan->tree, mask->op, variant), whole))
            return (OpChoice){.info = find_info(scan, onnxscript_spell(scan->tree, mask->op, ""), point),
                              .variant = variant};
    }
    return (OpChoice){0};
}

static bool is_variant_of_other_op(const Point *point, const char *op, const char *variant)
{
    return g_strcmp0(facets_get(point->facets, "variant"), variant) == 0 &&
           g_strcmp0(facets_get(point->facets, "op"), op) != 0;
}

/* The list copies ops under new names, and a copy has the variants of its original. */
static bool is_known_variant(const OpTable *scan, const ListAddition *addition, const char *op,
                             const char *variant)
{
    for (guint i = 0; i < scan->masks->len; i++)
        if (g_str_equal(written_variant(&g_array_index(scan->masks, Mask, i)), variant))
            return true;
    for (guint i = 0; i < addition->others->len; i++)
        if (is_variant_of_other_op(addition->others->pdata[i], op, variant))
            return true;
    for (guint i = 0; i < addition->tests->len; i++)
        if (is_variant_of_other_op(((FailedTest *)addition->tests->pdata[i])->point, op, variant))
            return true;
    return false;
}

/* round_decimals_0 is a variant of `round`, although the list has `round_decimals` too. A wrong guess would
 * stop the harness from starting. */
static void weigh_shorter_ops(const OpTable *scan, const ListAddition *addition, FailedTest *test,
                              OpChoice choice)
{
    const char *op = facets_get(test->point->facets, "op");
    if (!*choice.variant || is_known_variant(scan, addition, op, choice.variant))
        return;
    const char *whole = onnxscript_spell(scan->tree, op, choice.variant);
    for (const char *gap = strchr(op, '_'); gap; gap = strchr(gap + 1, '_')) {
        g_autofree char *shorter = g_strndup(op, (size_t)(gap - op));
        const OpInfoCall *info = find_info(scan, shorter, test->point);
        if (!info)
            continue;
        const char *variant = whole + strlen(shorter) + 1;
        if (is_known_variant(scan, addition, shorter, variant))
            failed_test_refuse(test,
                               "it may be variant '%s' of '%s', or '%s' of '%s'; write the call by hand",
                               variant, info->op, choice.variant, choice.info->op);
        else
            texts_add_once(
                addition->notes,
                g_strdup_printf("%s is taken for a variant of '%s'; if it is one of '%s', move the call",
                                whole, choice.info->op, info->op));
    }
}

OpChoice onnxscript_choose_op(const OpTable *scan, const ListAddition *addition, FailedTest *test)
{
    const Facets *facets = test->point->facets;
    const char *op = facets_get(facets, "op");
    if (!strstr(test->point->test->name, "output_match") || !op || !facets_get(facets, "dtype") ||
        !facets_get(facets, "device")) {
        failed_test_refuse(test, "this list masks only the output tests of ops; add it with --into %s",
                           addition->registry_path);
        return (OpChoice){0};
    }
    const char *variant = text_or(facets_get(facets, "variant"), "");
    OpChoice choice = find_named_variant(scan, onnxscript_spell(scan->tree, op, variant), test->point);
    if (choice.info)
        return choice;
    choice = (OpChoice){.info = find_info(scan, op, test->point), .variant = variant};
    if (choice.info)
        weigh_shorter_ops(scan, addition, test, choice);
    else
        failed_test_refuse(
            test, "the list has no unconditional TorchLibOpInfo for '%s'; write the entry by hand", op);
    return test->refusal ? (OpChoice){0} : choice;
}
