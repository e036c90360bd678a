"""Lists the mutants of Python files. list.ts has the request and the answer."""

import ast
import json
import re
import sys

ON = "\0"
COMPARISONS = {
    ast.Lt: ("<", "<=", ">="),
    ast.LtE: ("<=", "<", ">"),
    ast.Gt: (">", ">=", "<="),
    ast.GtE: (">=", ">", "<"),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
    ast.In: ("in", "not in"),
    ast.NotIn: ("not in", "in"),
}
ARITHMETIC = {
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "/"),
    ast.Div: ("/", "*"),
    ast.FloorDiv: ("//", "*"),
    ast.Mod: ("%", "*"),
}
LOGGING = re.compile(r"(^|\.)_*(log|logger|logging)\.(log|debug|info|warn|warning|error|exception|critical)$", re.I)
ERROR = re.compile(r"(Error|Exception|Warning|warn)$")
TYPING = re.compile(r"(^|\.)(TypeVar|NewType|ParamSpec|TypeVarTuple|Literal|Annotated)$")
VERSION = re.compile(r"v?\d+\.\d+\.\d[\w.+-]*$")
HIDING = re.compile(rb"#\s*pragma:.*\bno mutate\b")


def name_of(node):
    if isinstance(node, ast.Attribute):
        return name_of(node.value) + "." + node.attr
    return node.id if isinstance(node, ast.Name) else ""


def is_text(node):
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), (str, bytes))


def only_logs(node):
    if isinstance(node, ast.If):
        return all(map(only_logs, node.body + node.orelse))
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and LOGGING.search(name_of(node.value.func))


def is_no_behaviour(node, parent, field):
    """Types, docstrings and patterns, in which another value is mostly no valid program."""
    if field in ("annotation", "returns", "type_params", "pattern") or isinstance(parent, ast.JoinedStr):
        return True
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return True
    if isinstance(parent, ast.If) and field != "orelse":
        test = parent.test.left if isinstance(parent.test, ast.Compare) else parent.test
        if name_of(test).endswith("TYPE_CHECKING") or name_of(test) == "__name__":
            return True
    if isinstance(node, (ast.Assign, ast.AugAssign)):
        return name_of(getattr(node, "targets", [getattr(node, "target", None)])[0]) in ("__all__", "__slots__")
    if isinstance(parent, ast.Call) and name_of(parent.func).split(".")[-1] == "cast":
        return parent.args[:1] == [node]
    named = getattr(node, "func", None) if not isinstance(node, ast.Subscript) else node.value
    return bool(TYPING.search(name_of(named))) or type(node).__name__ == "TypeAlias"


def arid_rule(node, parent, field):
    if only_logs(node):
        return "logging"
    is_error = isinstance(parent, ast.Call) and (
        ERROR.search(name_of(parent.func)) or isinstance(parent.parent, ast.Raise)
    )
    if field == "msg" or (is_error and field == "args" and is_sentence(node)):
        return "error-wording"
    if isinstance(parent, ast.Assign) and name_of(parent.targets[0]).strip("_").lower().endswith("version"):
        return "version" if VERSION.match(str(getattr(node, "value", ""))) else None
    return None


def is_sentence(node):
    """An error's code, such as "ENOENT", is behaviour."""
    texts = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    return re.search(r"\S\s+\S", "_" + "_".join(texts) + "_")


class Lister:
    def __init__(self, file, text, skips_arid):
        self.file, self.source, self.skips_arid = file, text.encode(), skips_arid
        self.lines = self.source.splitlines(keepends=True)
        self.starts = [0]
        for line in self.lines:
            self.starts.append(self.starts[-1] + len(line))
        self.mutants = []
        self.visit(ast.parse(text, file), None, "", None)

    def range_of(self, node):
        return self.starts[node.lineno - 1] + node.col_offset, self.starts[node.end_lineno - 1] + node.end_col_offset

    def text_of(self, node):
        return self.source[slice(*self.range_of(node))].decode()

    def visit(self, node, parent, field, left_out):
        if is_no_behaviour(node, parent, field):
            return
        node.parent = parent
        if isinstance(node, ast.stmt) and self.is_hidden(node):
            left_out = "comment"
        left_out = left_out or (arid_rule(node, parent, field) if self.skips_arid else None)
        for mutator, replacement in self.mutations_of(node, parent, field):
            is_hidden = HIDING.search(self.lines[node.lineno - 1])
            self.add(node, mutator, replacement, "comment" if is_hidden else left_out)
        for name, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    self.visit(child, node, name, left_out)

    def is_hidden(self, statement):
        """The comment holds for all lines of a simple statement. On the head of a block, it holds for that line."""
        lines = self.lines[statement.lineno - 1 : statement.end_lineno]
        return not hasattr(statement, "body") and any(map(HIDING.search, lines))

    def add(self, node, mutator, replacement, left_out):
        start, end = self.range_of(node)
        indent = self.source[self.starts[node.lineno - 1] : start].decode()
        rest = self.source[end : self.starts[node.end_lineno]].strip()
        wrap = None
        if isinstance(node, ast.expr):
            wrap = "((%s) if %s else (" % (replacement, ON), "))"
        elif not indent.strip() and not rest.startswith(b";"):
            wrap = "if %s: %s\n%selse: " % (ON, replacement, indent), ""
        place = {"start": start, "end": end}
        switch = wrap and {**place, "before": wrap[0], "after": wrap[1]}
        mutant = {"file": self.file, "mutator": mutator, "replacement": replacement, **place}
        self.mutants.append({**mutant, "leftOut": left_out, "switch": switch})

    def swapped(self, node, gaps, old, new):
        """The node with another operator between each of these pairs of operands. Comments may stand there too."""
        at, end = self.range_of(node)
        operator = re.compile(rb"#[^\r\n]*|(%s)" % rb"[\s\\]+".join(map(re.escape, old.encode().split())))
        text = b""
        for left, right in gaps:
            found = next(one for one in operator.finditer(self.source, self.range_of(left)[1]) if one.group(1))
            text, at = text + self.source[at : found.start()] + new.encode(), found.end()
        return (text + self.source[at:end]).decode()

    def mutations_of(self, node, parent, field):
        is_test = field in ("test", "ifs", "guard") and not isinstance(node, ast.Constant)
        if is_test or isinstance(node, ast.Compare):
            within = type(parent.op) if isinstance(parent, ast.BoolOp) else None
            is_loop = isinstance(parent, ast.While)
            if within is not ast.Or and not is_loop and not isinstance(parent, ast.Assert):
                yield "ConditionalExpression", "True"
            if within is not ast.And:
                yield "ConditionalExpression", "False"
        yield from self.of_operators(node)
        values = list(self.of_values(node))
        yield from values
        is_returned = isinstance(parent, ast.Return) or (isinstance(parent, ast.Lambda) and field == "body")
        is_none = isinstance(node, ast.Constant) and node.value is None
        if is_returned and not values and not is_none and not isinstance(node, ast.Compare):
            yield "ReturnValue", "None"
        if isinstance(node, ast.Expr):
            value = node.value.value if isinstance(node.value, ast.Await) else node.value
            if isinstance(value, ast.Call):
                yield "CallExpression", "pass"
        elif isinstance(node, ast.Raise):
            yield "CallExpression", "pass"

    def of_operators(self, node):
        if isinstance(node, ast.Compare):
            for operator, gap in zip(node.ops, zip([node.left, *node.comparators], node.comparators)):
                old, *others = COMPARISONS[type(operator)]
                yield from (("EqualityOperator", self.swapped(node, [gap], old, new)) for new in others)
        elif isinstance(node, ast.BoolOp):
            old, new = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
            yield "LogicalOperator", self.swapped(node, zip(node.values, node.values[1:]), old, new)
        elif isinstance(node, ast.BinOp) and type(node.op) in ARITHMETIC:
            # With a text, any other operator only raises.
            if not any(is_text(side) for side in (node.left, node.right)):
                yield "ArithmeticOperator", self.swapped(node, [(node.left, node.right)], *ARITHMETIC[type(node.op)])
        elif isinstance(node, ast.AugAssign) and type(node.op) in ARITHMETIC and not is_text(node.value):
            yield "AssignmentOperator", self.swapped(node, [(node.target, node.value)], *ARITHMETIC[type(node.op)])
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            yield "BooleanLiteral", self.text_of(node)[len("not") :].lstrip()
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            yield "UnaryOperator", "+" + self.text_of(node)[1:]

    def of_values(self, node):
        if isinstance(node, ast.Constant) and isinstance(node.value, bool):
            yield "BooleanLiteral", str(not node.value)
        elif isinstance(node, (ast.Constant, ast.JoinedStr)) and is_text(node):
            value = getattr(node, "value", True)
            yield "StringLiteral", ("b" if isinstance(value, bytes) else "") + ('""' if value else '"filled"')
        elif isinstance(node, ast.List) and node.elts and isinstance(node.ctx, ast.Load):
            yield "ArrayDeclaration", "[]"
        elif isinstance(node, ast.Dict) and node.keys:
            yield "ObjectLiteral", "{}"


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        request = json.load(file)
    sys.setrecursionlimit(10_000)
    mutants = []
    for name, text in request["files"].items():
        try:
            mutants += Lister(name, text, request["skipArid"]).mutants
        except SyntaxError as error:
            return "%s does not parse, in line %s: %s" % (name, error.lineno, error.msg)
    json.dump(mutants, sys.stdout)
    return None


sys.exit(main())
