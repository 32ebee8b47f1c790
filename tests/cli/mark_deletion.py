"""Judges the deletion of one mark by Python's own parser and by pyflakes, with no help from unskip."""
import ast
import collections
import functools
import itertools
import re
import symtable
import warnings

import pyflakes.checker

# One thing that a file says. `guards` are the (condition, truth) pairs under which it does.
Fact = collections.namedtuple("Fact", "scope kind text guards node")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def callee(node):
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", None)


def marks_in(value):
    if isinstance(value, (ast.List, ast.Tuple)):
        return [mark for item in value.elts for mark in marks_in(item)]
    if isinstance(value, ast.IfExp):
        return marks_in(value.body) + marks_in(value.orelse)
    if isinstance(value, ast.BinOp):
        return marks_in(value.left) + marks_in(value.right)
    return [value]


class Unwrapper(ast.NodeTransformer):
    """Takes the marks out of parameter sets, and writes each set as pytest reads it."""

    def __init__(self):
        self.marks = []
        self.wants_tuples = False

    def visit_Call(self, node):
        if callee(node) == "parametrize" and node.args:
            self.wants_tuples = isinstance(node.args[0], (ast.List, ast.Tuple))
        self.generic_visit(node)
        if callee(node) != "param":
            return node
        self.marks += [mark for keyword in node.keywords if keyword.arg == "marks" for mark in marks_in(keyword.value)]
        node.keywords = [keyword for keyword in node.keywords if keyword.arg != "marks"]
        if node.keywords:
            return node
        return node.args[0] if len(node.args) == 1 and not self.wants_tuples else ast.Tuple(node.args, ast.Load())

    def visit_IfExp(self, node):
        self.generic_visit(node)
        return node.body if ast.dump(node.body) == ast.dump(node.orelse) else node


def expression_facts(node, kind, scope, guards):
    unwrapper = Unwrapper()
    plain = unwrapper.visit(node)
    yield from (Fact(scope, "mark", ast.unparse(mark), guards, mark) for mark in unwrapper.marks)
    yield Fact(scope, kind, ast.unparse(plain), guards, node)


def definition_facts(node, scope, guards):
    scope += (node.name,)
    for decorator in node.decorator_list:
        yield from expression_facts(decorator, "mark", scope, guards)
    yield Fact(scope, "definition", " ".join(map(ast.unparse, getattr(node, "bases", []))), guards, node)
    if isinstance(node, FUNCTIONS):
        for parameter in ast.unparse(node.args).split(", ") if ast.unparse(node.args) else []:
            yield Fact(scope, "parameter", parameter, guards, node)
    yield from facts(node.body, scope, guards)


def facts(block, scope=(), guards=()):
    for node in block:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield from definition_facts(node, scope, guards)
        elif isinstance(node, ast.If):
            yield from facts(node.body, scope, (*guards, (node.test, True)))
            yield from facts(node.orelse, scope, (*guards, (node.test, False)))
        elif isinstance(node, (ast.For, ast.While, ast.With)):
            heading = ast.Name(ast.unparse(node).split("\n")[0])
            yield from facts(node.body, scope, (*guards, (heading, True)))
            yield from facts(getattr(node, "orelse", []), scope, (*guards, (heading, False)))
        elif isinstance(node, ast.Try):
            yield from facts(node.body, scope, guards)
            for handler in node.handlers:
                heading = ast.Name(f"except {handler.type and ast.unparse(handler.type)}")
                yield from facts(handler.body, scope, (*guards, (heading, True)))
            yield from facts(node.orelse + node.finalbody, scope, guards)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for name in node.names:
                yield Fact(scope, "import", f"{getattr(node, 'module', '')} {ast.unparse(name)}", guards, name)
        elif isinstance(node, (ast.Assign, ast.AugAssign)) and ast.unparse(node).startswith("pytestmark "):
            yield from (Fact(scope, "mark", ast.unparse(mark), guards, mark) for mark in marks_in(node.value))
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            yield Fact(scope, "variable", node.targets[0].id, guards, node)
            yield from expression_facts(node.value, "value", scope, guards)
        elif isinstance(node, ast.Expr):
            yield from expression_facts(node.value, "value", scope, guards)
        elif not isinstance(node, ast.Pass) and ast.unparse(node) != "raise":
            yield from expression_facts(node, "value", scope, guards)


def holds(node, answer):
    """`answer(question, choices)` picks the value of each thing that the condition asks about."""
    if isinstance(node, ast.BoolOp):
        return (all if isinstance(node.op, ast.And) else any)([holds(value, answer) for value in node.values])
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return not holds(node.operand, answer)
    if not isinstance(node, ast.Compare) or len(node.ops) > 1:
        return answer(ast.unparse(node), [True])
    operator, right = type(node.ops[0]), node.comparators[0]
    positive = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}.get(operator, operator)
    items = {ast.Eq: [right], ast.In: getattr(right, "elts", [None])}.get(positive, [None])
    if all(isinstance(item, ast.Constant) and isinstance(item.value, str) for item in items):
        truth = answer(f"value of {ast.unparse(node.left)}", [item.value for item in items])
    else:
        truth = answer(ast.unparse(ast.Compare(node.left, [positive()], [right])), [True])
    return truth == (positive is operator)


def mean_the_same(guards, others):
    def spelt(pairs):
        return [(ast.unparse(condition), truth) for condition, truth in pairs]

    def all_hold(pairs, answer):
        return all([holds(condition, answer) == truth for condition, truth in pairs])

    if spelt(guards) == spelt(others):
        return True
    questions = collections.defaultdict(lambda: {None})
    all_hold(guards + others, lambda question, choices: bool(questions[question].update(choices)))
    for values in itertools.islice(itertools.product(*questions.values()), 5000):
        world = dict(zip(questions, values))

        def answer(question, choices):
            return world[question] in choices

        if all_hold(guards, answer) != all_hold(others, answer):
            return False
    return True


def lost_facts(before, after):
    """`after` may say nothing new, and nothing under other conditions."""
    lost = []
    remaining = collections.deque(after)
    for fact in before:
        if remaining and fact[:3] == remaining[0][:3] and mean_the_same(fact.guards, remaining[0].guards):
            remaining.popleft()
        else:
            lost.append(fact)
    assert not remaining, f"new, or under other conditions: {remaining[0][:3]}"
    return lost


def does_nothing_new(function, lost):
    body = [fact.text for fact in lost if fact.scope == function.scope and fact.kind == "value"]
    return all(re.match(r"""(return )?super\(|['"]|\.\.\.$|return$""", text) for text in body)


def check_losses(lost):
    """All but the mark itself must be of a kind that a mark leaves behind."""
    variables = [fact for fact in lost if fact.kind == "variable"]
    values = {id(fact.node.value) for fact in variables}
    lost = [fact for fact in lost if id(fact.node) not in values]
    is_masking = re.compile(r"(raise )?[\w.]*(skip|xfail|marker|SkipTest|pytestmark\.)\w*(\(|$)").match
    marks = [fact for fact in lost if fact.kind == "mark" or (fact.kind == "value" and is_masking(fact.text))]
    assert len(marks) == 1, f"{len(marks)} marks are gone: {[mark.text for mark in marks]}"
    rest = [fact for fact in lost if fact is not marks[0] and fact.kind not in ("import", "variable")]
    for override in [fact for fact in rest if fact.kind == "definition"]:
        assert override.scope == marks[0].scope and does_nothing_new(override, rest), f"{override.scope} is gone"
        rest = [fact for fact in rest if fact.scope != override.scope]
    unexplained = [fact[:3] for fact in rest if fact[1:3] not in [("parameter", "request"), ("value", "return")]]
    unexplained = [fact for fact in unexplained if not fact[2].startswith("request:")]
    assert not unexplained, f"also gone: {unexplained}"
    return marks[0]


def complaints(tree):
    messages = pyflakes.checker.Checker(tree).messages
    return collections.Counter(re.sub(r"line \d+", "", item.message % item.message_args) for item in messages)


def global_reads(table):
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return own.union(*map(global_reads, table.get_children()))


def tables_by_line(table):
    for child in table.get_children():
        if child.get_type() == "class":
            yield from tables_by_line(child)
        else:
            yield (child.get_name(), child.get_lineno()), child


@functools.lru_cache(maxsize=1)
def summaries(source):
    """For each function, its text, as many lines that do nothing, and the global names that it reads."""
    lines = source.split("\n")
    tree = ast.parse(source)
    tables = dict(tables_by_line(symtable.symtable(source, "", "exec")))
    members = [member for node in tree.body for member in (node.body if isinstance(node, ast.ClassDef) else [node])]
    found = []
    for node in members:
        if not isinstance(node, FUNCTIONS) or (node.name, node.lineno) not in tables:
            continue
        heading = [*node.decorator_list, node.args, node.returns or ast.Pass()]
        names = {item.id for part in heading for item in ast.walk(part) if isinstance(item, ast.Name)}
        names |= global_reads(tables[node.name, node.lineno])
        first = min(item.lineno for item in [node, *node.decorator_list])
        text = "\n" + "\n".join(lines[first - 1 : node.end_lineno]) + "\n"
        indent = lines[node.lineno - 1][: node.col_offset]
        if source.count(text) == 1:
            found.append((text, f"\n{indent}pass" + "\n" * (text.count("\n") - 1), names))
    return found


def without_untouched_functions(before, after):
    """A large file has hundreds of marks, and it would take hours to analyse all of it for each."""
    untouched = [(text, blank, names) for text, blank, names in summaries(before) if text in after]
    reads = ", ".join(sorted(set().union(*(names for _, _, names in untouched))))

    def shorten(source):
        parts, done = [], 0
        for text, blank, _ in untouched:
            start = source.index(text, max(done - 1, 0))
            parts += [source[done:start], blank[1:] if start < done else blank]
            done = start + len(text)
        return "".join(parts) + source[done:] + f"\ndef untouched(): return [{reads}]\n"

    return shorten(before), shorten(after)


def check_deletion(before, after, line):
    """Raises unless `after` is `before` without the mark on this line, and without what only that needed."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        before, after = without_untouched_functions(before, after)
        compile(after, "edited", "exec", dont_inherit=True)
        new_complaints = complaints(ast.parse(after)) - complaints(ast.parse(before))
        old_facts, new_facts = (list(facts(ast.parse(source).body)) for source in (before, after))
    assert not new_complaints, f"pyflakes: {list(new_complaints)}"
    mark = check_losses(lost_facts(old_facts, new_facts))
    twins = [fact for fact in old_facts if fact[:3] == mark[:3]]
    assert any(fact.node.lineno <= line <= fact.node.end_lineno for fact in twins), f"another is gone: {mark.text}"
