#include "import/syntax/python.h"
#include "tests/unit/suites.h"

static void test_valid_syntax_is_taken(void)
{
    static const char *const texts[] = {
        "",
        "x = 1",
        "x = 1if y else 0x1f + 1_0.e-5j + 1..real + .5\n",
        "from . import a\nfrom ...b.c import (d as e,)\nfrom .... import *\nraise a from ...\n",
        "def f(a, /, *, b=lambda *c, **d: 0, **e) -> int: yield from a; return\n",
        "a, = b[:, ::2, 1:, ...]\nfor c, in d: pass\nx = a not in b is not c\nx = *a, *b\n",
        "match x:\n  case 1 | {'a': [b, *_]} as c if d: pass\n  case _:\n    match = case\n",
        "type A[T: int = str, *U, **V] = list[T]\nclass B[T](A): ...\n",
        "try: pass\nexcept* A as b: pass\nelse: pass\nfinally: pass\n",
        "try: pass\nexcept A, B: pass\n",
        "async def f():\n async with (a as b, c as d,): await e\n async for a in b: pass\n else: pass\n",
        "@a[0].b\n# why\n\n@c\nasync def f(): x @= y @ z\n",
        "if a:\n\tif b:\n\t\tpass\n  # here\n\telse:\n\f\t\tpass\n\f\n",
        "if a:\n  \\\n      x = 1\n  y = \\\n2\n",
        "if a:\r  b\relse:\r\n  c\r",
        "\xEF\xBB\xBFif (a := 1): pass\n",
        "x = 1 # caf\xE9\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(PyTree) tree = python_parse("x.py", texts[i], &error);
        g_assert_no_error(error);
        g_assert_nonnull(tree);
    }
}

static void test_syntax_errors_have_their_line(void)
{
    static const char *const cases[][2] = {
        {"a\n<<<<<<< HEAD\n", "2: bad Python: '<<' cannot stand here"},
        {"a\nprint 'b'\n", "2: bad Python: ''b'' cannot stand here"},
        {"f(a,\n  b c)\n", "2: bad Python: 'c' cannot stand here"},
        {"f(a,,b)\n", "1: bad Python: ',' cannot stand here"},
        {"a = \n", "1: bad Python: the statement ends too early"},
        {"f(a, =1)\n", "1: bad Python: '=' cannot stand here"},
        {"@a.(b)\ndef f(): pass\n", "1: bad Python: '(' cannot stand here"},
        {"from a\n", "1: bad Python: 'from' has no 'import'"},
        {"a = $b\n", "1: bad Python: there is a stray '$'"},
        {"f(a,\ndef g(): pass\n)\n", "2: bad Python: 'def' cannot stand here"},
        {"def f()\n  pass\n", "1: bad Python: the heading has no ':'"},
        {"def f: pass\n", "1: bad Python: ':' cannot stand here"},
        {"def f():\npass\n", "1: bad Python: nothing is indented under the heading"},
        {"if a:\n", "1: bad Python: nothing is indented under the heading"},
        {"a\n  b\n", "2: bad Python: the indentation fits no block"},
        {"if a:\n    b\n  c\n", "3: bad Python: the indentation fits no block"},
        {"if a:\n\tb\n        c\n", "3: bad Python: the indentation mixes tabs and spaces"},
        {"@a\nb = 1\n", "1: bad Python: no function or class follows the decorator"},
        {"class A:\n  @a\ndef f(): pass\n", "2: bad Python: no function or class follows the decorator"},
        {"a\nelse: pass\n", "2: bad Python: 'else' cannot stand here"},
        {"try: pass\n", "1: bad Python: 'try' has no 'except' or 'finally'"},
        {"a\r'caf\xE9'\r", "2: bad Python: the text is not UTF-8, and no coding line names another encoding"},
        {"a\n# coding: latin-1\n'\xE9'",
         "3: bad Python: the text is not UTF-8, and no coding line names another encoding"},
        {"# coding: klingon\n'\xE9'", "1: the encoding 'klingon' is not known here"},
        {"# coding: ascii\n'\xE9'", "2: bad Python: the text is not ascii, as its coding line says"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(PyTree) tree = python_parse("x.py", cases[i][0], &error);
        g_assert_null(tree);
        g_assert_cmpstr(error->message + strlen("x.py:"), ==, cases[i][1]);
    }
}

static void test_spans_are_bytes_and_texts_are_utf8(void)
{
    static const struct {
        const char *start, *written, *text;
    } cases[] = {
        {"# -*- coding: latin-1 -*-\n# \xE9\xE9\n", "'caf\xE9'", "café"},
        {"#!/usr/bin/python\r\n# vim: set fileencoding=cp1252 :\r\n", "'\x80'", "€"},
        {"\n# coding=koi8_r\n", "\xC4\xC1", "да"},
        /* The second byte of this character is a backslash. */
        {"# coding: shift_jis\n", "'\x95\x5C\\n'", "表\n"},
        {"# coding: utf-8-unix\n", "'é'", "é"},
        {"", "'''a\rb\r\nc'''", "a\nb\nc"},
        {"", "test_µ", "test_μ"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strconcat(cases[i].start, cases[i].written, "\n", NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(PyTree) tree = python_parse("x.py", source, &error);
        g_assert_no_error(error);
        const PyNode *node = py_item(tree->root, 0);
        g_autofree char *written = span_text(source, node->span);
        g_assert_cmpstr(written, ==, cases[i].written);
        g_assert_cmpstr(node->text, ==, cases[i].text);
        g_autofree char *shown = py_source(tree, node);
        g_assert_true(g_utf8_validate(shown, -1, NULL));
    }
}

void add_python_tests(void)
{
    g_test_add_func("/python/valid-syntax-is-taken", test_valid_syntax_is_taken);
    g_test_add_func("/python/syntax-errors-have-their-line", test_syntax_errors_have_their_line);
    g_test_add_func("/python/spans-are-bytes-and-texts-are-utf8", test_spans_are_bytes_and_texts_are_utf8);
}
