"""Reading the formulas that authors type. The result is a tree; no text is ever run."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from decimal import Decimal
from functools import cache, partial
from typing import TYPE_CHECKING

from tracer.core.functions import SHAPED
from tracer.core.numbers import MINUS_SIGNS, read_number
from tracer.core.operations import OPERATIONS, ROOT_OF_PI
from tracer.core.tree import Axis, Call, Formula, Number, Tensor, op, parts, slope, total
from tracer.refusal import Refusal, counted, suggestion

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

LONGEST_FORMULA = 1000
DEEPEST_FORMULA = 60
MOST_NODES = 3000

_GRAMMAR = r"""
?start: sum | sum "=" sum -> equals | sum "<" sum -> less | sum "<=" sum -> at_most
      | sum ">" sum -> greater | sum ">=" sum -> at_least
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
        | product "@" signed -> dot
?signed: raised | "-" signed -> negate | "+" signed
?raised: atom | atom "^" signed -> power
?atom: NUMBER | NAME | NAME "(" argument ("," argument)* ")" -> call | "(" sum ")"
     | atom "[" item ("," item)* "]" -> index
?argument: sum | NAME "=" sum -> option
?item: sum | sum ":" sum -> span | sum ":" -> onward | ":" sum -> up_to | ":" -> every
NAME: /[^\W\d]\w*(#[0-9]+)?(@[0-9]+)?/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
%ignore /\s+/
"""
_SPELLINGS = MINUS_SIGNS | str.maketrans("×·÷", "**/")
# What was probably meant, by the text at which a formula goes wrong.
_HABITS = {
    (".T", "'"): "write transpose(A)",
    (".",): "write functions by their bare names, as in sum(A)",
    ("[",): "give a list of numbers an entry of its own",
    ("²", "³"): "write powers with ^",
    ("<", ">"): "step(a - b) is 1 where a is over b, and else 0",
}
_OTHER_NAMES = {
    **dict.fromkeys(["conv1d", "conv2d", "convolve"], "write conv(x, K)"),
    **dict.fromkeys(["embed", "embedding"], "E[tokens] picks a row of E for each token"),
    "log": "the natural logarithm is ln",
    **dict.fromkeys(["cat", "concat", "concatenate"], "join(A, B) puts them side by side"),
}


def gelu_tanh(x: Formula) -> Formula:
    scale = op("sqrt", 2) / ROOT_OF_PI
    return x * (1 + op("tanh", scale * (x + Decimal("0.044715") * x**3))) / 2


Function = tuple[int, Callable[..., Formula]]  # how many operands it takes, and what it builds
Functions = Mapping[str, Function | None]  # with None for one that waits on its operands' shapes
FUNCTIONS: dict[str, Function | None] = {
    "gelu_tanh": (1, gelu_tanh),
    "dot": (2, lambda left, right: left @ right.T),
    "transpose": (1, lambda of: of.T),
    "total": (1, total),
    "total_down": (1, lambda of: total(of, Axis.DOWN)),
    "d": (2, slope),
}


@cache
def _parser() -> Lark:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def parse(text: str, functions: Functions = FUNCTIONS, taken: Container[str] = ()) -> Formula:
    """The formula, with each name as a table that the caller must supply.

    `e^x` is the exponential, unless `e` is among the names that are `taken`.
    """
    from lark import Token, UnexpectedInput

    def build(node: Tree[Token] | Token, depth: int) -> Formula:
        if depth > DEEPEST_FORMULA:
            raise Refusal(f"the formula nests over {DEEPEST_FORMULA} deep; split it into parts")
        if isinstance(node, Token):
            return Tensor(str(node)) if node.type == "NAME" else _number(node)
        operands = [build(child, depth + 1) for child in node.children]
        match node.data, operands:
            case "call", [Tensor(name), *arguments]:
                return _call(name, arguments, functions)
            case "option" | "index" | "span" | "onward" | "up_to" | "every" as name, _:
                return Call(str(name), tuple(operands))
            case "dot", [left, right]:
                return left @ right
            case "negate", [Number(value)] if value > 0:
                return Number(value.copy_negate())
            case "power", [Tensor("e"), exponent] if "e" not in taken:
                return op("exp", exponent)
        return op(str(node.data), *operands)

    if len(text) > LONGEST_FORMULA:
        raise Refusal(f"the formula is over {LONGEST_FORMULA:,} characters; split it into parts")
    spelt = text.translate(_SPELLINGS).replace("**", "^")
    try:
        formula = build(_parser().parse(spelt), 0)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = "" if ended else spelt[error.pos_in_stream :][:20]
        where = "ends too soon" if ended else f'goes wrong at "{rest}"'
        habits = (advice for starts, advice in _HABITS.items() if rest.startswith(starts))
        advice = next(habits, "close each bracket and write products with *")
        raise Refusal(f'the formula "{text[:60]}" {where}; {advice}') from None
    _check_size(formula)
    return formula


def _number(typed: str) -> Formula:
    try:
        return Number(read_number(typed))
    except ValueError as error:
        raise Refusal(str(error)) from None


def _call(name: str, arguments: list[Formula], functions: Functions) -> Formula:
    options = [x for x in arguments if isinstance(x, Call) and x.name == "option"]
    if (name in SHAPED or name in functions) and not functions.get(name):
        named = (
            (key.name, _flag(value))
            for key, value in (x.arguments for x in options)
            if isinstance(key, Tensor)
        )
        return Call(name, tuple(_flag(x) for x in arguments if x not in options), tuple(named))
    if name in OPERATIONS and OPERATIONS[name].is_function:
        functions = {name: (OPERATIONS[name].arity, partial(op, name)), **functions}
    if not (found := functions.get(name)):
        known = [*functions, *SHAPED, *(x for x, entry in OPERATIONS.items() if entry.is_function)]
        advice = _OTHER_NAMES.get(name) or suggestion(name, sorted(set(known)))
        raise Refusal(f'there is no function "{name}"; {advice}')
    if options:
        raise Refusal(f"{name} takes no options; leave out the =")
    count, function = found
    if len(arguments) != count:
        said = f"{name} takes {counted(count, 'value')}, not {len(arguments)}"
        if name == "max" and len(arguments) == 1:
            said += "; the largest cell of A is largest(A)"
        raise Refusal(said)
    return function(*arguments)


def _flag(argument: Formula) -> Formula:
    is_flag = isinstance(argument, Tensor) and argument.name in ("true", "false", "True", "False")
    return Call(argument.name.lower(), ()) if is_flag and isinstance(argument, Tensor) else argument


def _check_size(formula: Formula) -> None:
    """Functions repeat their operands, so a short text can stand for a vast tree."""
    level, seen = [formula], 0
    for _ in range(2 * DEEPEST_FORMULA):
        level = [part for node in level for part in parts(node)]
        if (seen := seen + len(level)) > MOST_NODES:
            break
    if level:
        raise Refusal("the formula is too involved; split it into parts")
