/* Writing a Narrowing's condition into YAML and into onnxscript's list. */
#include "import/import.h"
#include "registry/edit.h"
#include "registry/load.h"
#include "tests/unit/suites.h"

#define YAML_HEAD "version: 1\nentries:\n"
#define IMPORTS                                                                                              \
    "import os, sys\nimport torch\nfrom onnxscript._internal import version_utils\n"                         \
    "from tests import extra_opinfo, ops_test_common\n"

static Registry *load(const char *text)
{
    g_autoptr(Sources) sources = sources_new();
    sources_put(sources, "unskip.yaml", text);
    g_autoptr(GError) error = NULL;
    Registry *registry = registry_load("unskip.yaml", sources, importer_get(), &error);
    g_assert_no_error(error);
    return registry;
}

static Registry *load_list(const char *format, const char *text)
{
    g_autoptr(Sources) sources = sources_new();
    sources_put(sources, "list", text);
    Include include = {.path = "list", .format = format, .expect = EXPECT_SKIP, .sources = sources};
    Registry *registry = load("version: 1");
    g_assert_true(importer_get()->load(&include, registry, NULL));
    return registry;
}

static const Entry *entry_at(const Registry *registry, guint index)
{
    g_assert_cmpuint(index, <, registry->entries->len);
    return registry->entries->pdata[index];
}

static Edit *narrowing_to(const Entry *entry, const char *when)
{
    Edit *edit = edit_new(EDIT_NARROW, entry, "partial");
    edit->narrowing.when = condition_parse(when, NULL);
    g_assert_nonnull(edit->narrowing.when);
    return edit;
}

static char *apply(Edit *edit, const char *text, AnchorPolicy anchors)
{
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    g_ptr_array_add(edits, edit);
    g_auto(Splices) splices = splices_new(text);
    if (edit->entry->source.format)
        g_assert_true(import_edit(edits, &splices, NULL));
    else
        g_assert_true(registry_edit("unskip.yaml", edits, anchors, &splices, NULL));
    return splices_apply(&splices);
}

static void assert_gained_condition(const Edit *edit, const Entry *after)
{
    g_autoptr(Condition) meant =
        condition_and(condition_copy(edit->entry->when), condition_copy(edit->narrowing.when));
    g_assert_true(condition_equal(after->when, meant));
}

static void test_yaml_keeps_its_layout(void)
{
    static const struct {
        const char *before, *when, *after;
    } cases[] = {
        {"  - expect: skip\n    match: {name: a}  # why\n    reason: r\n", "ort < 1.26",
         "  - expect: skip\n    match: {name: a}  # why\n    when: ort < 1.26\n    reason: r\n"},
        {"  - expect: skip\n    reason: r\n    match:\n      name: a", "os != linux",
         "  - expect: skip\n    reason: r\n    match:\n      name: a\n    when: 'os != linux'"},
        {"  - {expect: skip, match: {name: a}, except: {op: b}, reason: r}\n", "os in [a, b]",
         "  - {expect: skip, match: {name: a}, except: {op: b}, when: 'os in [a, b]', reason: r}\n"},
        {"  - expect: skip\n    match: {name: a}\n    reason: r\n", "x < 2",
         "  - expect: skip\n    match: {name: a}\n    when: x < 2\n    reason: r\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(YAML_HEAD, cases[i].before, NULL);
        g_autoptr(Registry) before = load(text);
        g_autoptr(Edit) edit = narrowing_to(entry_at(before, 0), cases[i].when);
        g_assert_true(import_can_say(edit->entry, text, edit->narrowing.when));
        g_autofree char *edited = apply(edit, text, ANCHORS_STAY);
        g_assert_cmpstr(edited + strlen(YAML_HEAD), ==, cases[i].after);
        g_autoptr(Registry) after = load(edited);
        assert_gained_condition(edit, entry_at(after, 0));
    }
}

static void test_yaml_extends_a_condition(void)
{
    static const char head[] = YAML_HEAD "  - expect: skip\n    match: {name: a}\n    reason: r\n    when: ";
    static const struct {
        const char *before, *when, *after;
    } cases[] = {
        {"a==1  # old\n", "b < 2", "a==1 and b < 2  # old\n"},
        {"a == 1 or\n      a == 2\n", "b != 2", "(a == 1 or\n      a == 2) and b != 2\n"},
        {"'a == 1 or a == 2'\n", "b < 2 or c in [x, y]", "'(a == 1 or a == 2) and (b < 2 or c in [x, y])'\n"},
        {"\"a == 1\"\n", "b == 'x y'", "\"a == 1 and b == 'x y'\"\n"},
        {">-  # old\n      a == 1\n      or a == 2\n\n", "b < 2",
         ">-  # old\n      (a == 1\n      or a == 2) and b < 2\n\n"},
        {"a == 1  # old\n", "b == 'x: #y'", "'a == 1 and b == ''x: #y'''  # old\n"},
        {"'a == 1'\n", "b != 'x y'", "'a == 1 and b != ''x y'''\n"},
        {"!!str a == 1\n", "b < 2", "a == 1 and b < 2\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(head, cases[i].before, NULL);
        g_autoptr(Registry) before = load(text);
        g_autoptr(Edit) edit = narrowing_to(entry_at(before, 0), cases[i].when);
        g_autofree char *edited = apply(edit, text, ANCHORS_STAY);
        g_assert_cmpstr(edited + strlen(head), ==, cases[i].after);
        g_autoptr(Registry) after = load(edited);
        assert_gained_condition(edit, entry_at(after, 0));
    }
}

static void test_yaml_with_match_and_except(void)
{
    static const char *const entries[] = {
        YAML_HEAD "  - {expect: skip, reason: r, match: {name: a}}\n",
        YAML_HEAD "  - expect: skip\n    reason: r\n    match:\n      name: a\n",
        YAML_HEAD "  - expect: skip\n    reason: r\n    match:\n      name: a\n    except:\n      - op: z",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        g_autoptr(Registry) before = load(entries[i]);
        g_autoptr(Edit) edit = narrowing_to(entry_at(before, 0), "ort < 1.26");
        edit->narrowing.match = selector_new();
        selector_add(edit->narrowing.match, "name", PATTERN_EXACT, "a", NULL);
        selector_add(edit->narrowing.match, "dtype", PATTERN_EXACT, "int8", NULL);
        Selector *except = selector_new();
        selector_add(except, "op", PATTERN_EXACT, "b", NULL);
        g_ptr_array_add(edit->narrowing.excepts, except);

        g_autofree char *edited = apply(edit, entries[i], ANCHORS_STAY);
        g_autoptr(Registry) after = load(edited);
        assert_gained_condition(edit, entry_at(after, 0));
        g_assert_nonnull(selector_clause(entry_at(after, 0)->match, "dtype"));
        g_assert_cmpuint(entry_at(after, 0)->excepts->len, ==, edit->entry->excepts->len + 1);
    }
}

static void test_yaml_leaves_sharers_alone(void)
{
    static const char *const texts[] = {
        YAML_HEAD "  - {expect: skip, match: {name: a}, reason: r, when: &old x == 1}\n"
                  "  - {expect: skip, match: {name: b}, reason: r, when: *old}\n",
        YAML_HEAD "  - &base\n    expect: skip\n    reason: r\n    match: {name: a}\n"
                  "  - <<: *base\n    match: {name: b}\n",
        YAML_HEAD "  - &base\n    expect: skip\n    reason: r\n    match: {name: a}\n    when: x == 1\n"
                  "  - {<<: *base, match: {name: b}}\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        for (guint narrowed = 0; narrowed < 2; narrowed++) {
            g_autoptr(Registry) before = load(texts[i]);
            g_autoptr(Edit) edit = narrowing_to(entry_at(before, narrowed), "ort < 1.26");
            g_autofree char *edited = apply(edit, texts[i], ANCHORS_MOVE);
            g_autoptr(Registry) after = load(edited);
            assert_gained_condition(edit, entry_at(after, narrowed));
            guint other = 1 - narrowed;
            g_assert_true(condition_equal(entry_at(after, other)->when, entry_at(before, other)->when));
        }
    }
}

static void test_yaml_refuses_an_alias(void)
{
    const char *text = YAML_HEAD "  - &first {expect: skip, match: {name: a}, reason: r}\n  - *first\n";
    g_autoptr(Registry) registry = load(text);
    g_autoptr(Edit) edit = narrowing_to(entry_at(registry, 1), "ort < 1.26");
    g_autofree char *edited = apply(edit, text, ANCHORS_MOVE);
    g_assert_nonnull(edit->refusal);
    g_assert_cmpstr(edited, ==, text);
}

static char *list_with(const char *imports, const char *arguments)
{
    return g_strdup_printf("%sOPS = (TorchLibOpInfo(\"add\", f).skip(%s),)\n", imports, arguments);
}

static void test_enabled_if_is_written(void)
{
    static const struct {
        const char *imports, *before, *when, *after, *read_back;
    } cases[] = {
        {IMPORTS, "reason='r'", "onnxruntime < 1.26.0",
         "reason='r', enabled_if=version_utils.onnxruntime_older_than(\"1.26\")", "onnxruntime < 1.26.dev0"},
        {IMPORTS, "\n    reason='r',  # why\n", "torch >= 2.0.0+cpu",
         "\n    reason='r',  # why\n    enabled_if=not version_utils.torch_older_than(\"2.0\"),\n",
         "not torch < 2.0.dev0"},
        {IMPORTS, "enabled_if=True", "os in [Windows, macos]",
         "enabled_if=ops_test_common.IS_WINDOWS or sys.platform == \"darwin\"",
         "os =~ '(?i)^win' or os =~ '(?i)^(darwin|mac)'"},
        {IMPORTS, "", "not (os == linux or cuda_available == false)",
         "enabled_if=sys.platform != \"linux\" and torch.cuda.is_available()",
         "not os =~ '(?i)^linux' and cuda_available == true"},
        {IMPORTS, "enabled_if=not ops_test_common.IS_MACOS", "os == macos or onnx < 1.20.1",
         "enabled_if=not ops_test_common.IS_MACOS and (ops_test_common.IS_MACOS or "
         "version_utils.onnx_older_than(\"1.20.1\"))",
         "not os =~ '(?i)^(darwin|mac)' and (os =~ '(?i)^(darwin|mac)' or onnx < 1.20.1.dev0)"},
        {"from a import IS_WINDOWS\n", "enabled_if=(a) or (b), reason='r'", "os != windows",
         "enabled_if=((a) or (b)) and not IS_WINDOWS, reason='r'",
         "(unknown(\"(a)\") or unknown(\"(b)\")) and not os =~ '(?i)^win'"},
        {"def numpy_older_than(v): ...\n", "enabled_if=(a or b)", "numpy < 2.1.dev0",
         "enabled_if=(a or b) and numpy_older_than(\"2.1\")",
         "(unknown(\"a\") or unknown(\"b\")) and numpy < 2.1.dev0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = list_with(cases[i].imports, cases[i].before);
        g_autoptr(Registry) before = load_list("onnxscript", text);
        g_autoptr(Edit) edit = narrowing_to(entry_at(before, 0), cases[i].when);
        g_assert_true(import_can_say(edit->entry, text, edit->narrowing.when));
        g_autofree char *edited = apply(edit, text, ANCHORS_STAY);
        g_autofree char *expected = list_with(cases[i].imports, cases[i].after);
        g_assert_cmpstr(edited, ==, expected);
        g_autoptr(Registry) after = load_list("onnxscript", edited);
        g_assert_cmpstr(entry_at(after, 0)->when_text, ==, cases[i].read_back);
    }
}

static void add_dtype_point(GPtrArray *points, const char *dtype)
{
    static const Test test = {.id = "test_add", .suite = "", .name = "test_add"};
    g_autoptr(Facets) facets = facets_new();
    facets_add(facets, "dtype", dtype);
    Subject subject = {.test = &test, .config = "default", .layers = {[LAYER_PROPERTIES] = facets}};
    points_add(points, 0, &subject);
}

static void test_enabled_if_with_dtypes(void)
{
    g_autofree char *text = list_with(IMPORTS, "enabled_if=a");
    g_autoptr(Registry) registry = load_list("onnxscript", text);
    g_autoptr(Edit) edit = narrowing_to(entry_at(registry, 0), "os == windows");
    add_dtype_point(edit->narrowing.freed, "float32");
    add_dtype_point(edit->narrowing.kept, "int8");
    g_autofree char *edited = apply(edit, text, ANCHORS_STAY);
    g_autofree char *expected =
        list_with(IMPORTS, "enabled_if=a and ops_test_common.IS_WINDOWS, dtypes=(torch.int8,)");
    g_assert_cmpstr(edited, ==, expected);
}

static void assert_cannot_say(const Registry *registry, const char *text, const char *when)
{
    g_autoptr(Edit) edit = narrowing_to(entry_at(registry, 0), when);
    g_assert_false(import_can_say(edit->entry, text, edit->narrowing.when));
    g_autofree char *edited = apply(edit, text, ANCHORS_STAY);
    g_assert_nonnull(edit->refusal);
    g_assert_cmpstr(edited, ==, text);
}

static void test_enabled_if_lacks_words(void)
{
    static const char *const conditions[] = {
        "onnxruntime <= 1.22",
        "onnxruntime == 1.22",
        "onnxruntime < 1.26rc1",
        "ort < 1.26",
        "numpy < 2",
        "os == windows-2022",
        "os =~ win",
        "defined(os)",
        "unknown(x)",
        "cuda_available == 2",
        "os == windows and python < 3.10",
    };
    g_autofree char *text = list_with(IMPORTS, "reason='r'");
    g_autoptr(Registry) registry = load_list("onnxscript", text);
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        assert_cannot_say(registry, text, conditions[i]);
}

static void test_enabled_if_lacks_names_or_a_place(void)
{
    static const char *const texts[] = {
        "OPS = (TorchLibOpInfo('add', f).skip(),)\n",
        "OPS = (TorchLibOpInfo('add', f).skip(),)\nimport sys\n",
        "import sys as system\nOPS = (TorchLibOpInfo('add', f).skip(),)\n",
        "if x:\n    import sys\nOPS = (TorchLibOpInfo('add', f).skip(),)\n",
        IMPORTS "OPS = (TorchLibOpInfo('add', f).skip(**options),)\n",
        IMPORTS "OPS = (TorchLibOpInfo('add', f, tolerance={torch.float16: (1, 1)}),)\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Registry) registry = load_list("onnxscript", texts[i]);
        assert_cannot_say(registry, texts[i], "os == windows");
    }
}

static void test_list_without_conditions(void)
{
    const char *text = "test_add\n";
    g_autoptr(Registry) registry = load_list("lines", text);
    assert_cannot_say(registry, text, "os == windows");
}

void add_narrowing_condition_tests(void)
{
    g_test_add_func("/narrowing-condition/yaml-keeps-its-layout", test_yaml_keeps_its_layout);
    g_test_add_func("/narrowing-condition/yaml-extends-a-condition", test_yaml_extends_a_condition);
    g_test_add_func("/narrowing-condition/yaml-with-match-and-except", test_yaml_with_match_and_except);
    g_test_add_func("/narrowing-condition/yaml-leaves-sharers-alone", test_yaml_leaves_sharers_alone);
    g_test_add_func("/narrowing-condition/yaml-refuses-an-alias", test_yaml_refuses_an_alias);
    g_test_add_func("/narrowing-condition/enabled-if-is-written", test_enabled_if_is_written);
    g_test_add_func("/narrowing-condition/enabled-if-with-dtypes", test_enabled_if_with_dtypes);
    g_test_add_func("/narrowing-condition/enabled-if-lacks-words", test_enabled_if_lacks_words);
    g_test_add_func("/narrowing-condition/enabled-if-lacks-names-or-a-place",
                    test_enabled_if_lacks_names_or_a_place);
    g_test_add_func("/narrowing-condition/list-without-conditions", test_list_without_conditions);
}
