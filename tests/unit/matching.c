#include "model/match/dtype.h"
#include "model/match/test.h"
#include "tests/unit/suites.h"

static void test_identities(void)
{
    static const char *const cases[][2] = {
        {"a/b.py::K::t[x::y]", "a.b.K::t[x::y]"},
        {"a\\b.py::t[c/d.py]", "a.b::t[c/d.py]"},
        {"./a.py::K::L::t@group", "a.K.L::t"},
        {"t[a.py::b]", "t[a.py::b]"},
        {"crate::module::t", "crate::module::t"},
        {"my.suite :: sub.dir/x.ll", "my-suite.sub_dir::x.ll"},
        {"s :: x.ll", "s.s::x.ll"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *id = test_id_parse(cases[i][0]);
        g_assert_cmpstr(id, ==, cases[i][1]);
    }
}

static void test_dtype_spellings(void)
{
    static const char *const cases[][2] = {
        {"float", "float32"},
        {"fp32", "float32"},
        {"torch.float32", "float32"},
        {"tensor(double)", "float64"},
        {"TensorProto.BFLOAT16", "bfloat16"},
        {"torch.float8_e4m3fn", "float8e4m3fn"},
        {"np.bool_", "bool"},
        {"MyType", "MyType"},
        {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(dtype_unify(cases[i][0]), ==, cases[i][1]);
}

void add_matching_tests(void)
{
    g_test_add_func("/matching/identities", test_identities);
    g_test_add_func("/matching/dtype-spellings", test_dtype_spellings);
}
