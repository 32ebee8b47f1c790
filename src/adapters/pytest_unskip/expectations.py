"""What the tests' own code expects: its xfail marks, and the errors by which it says that such a test passed."""
from __future__ import annotations

import traceback
from types import CodeType

import pytest
from _pytest.skipping import xfailed_key

ONNXSCRIPT_WORDS = "Test unexpectedly passed"
DYNAMO_OPENING = "Unexpected success, please remove `"
# PyTorch's ONNX tests use these words, but so do tests that wanted an exception and got none.
COMMON_WORDS = ("Unexpected success", "Unexpected success!")
WAYS_TO_EXCUSE = {"xfail", "skipTest", "SkipTest"}


def is_unexpected_pass(error: BaseException) -> bool:
    functions = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    if any(function.co_name == "addUnexpectedSuccess" for function in functions):
        return True
    # With another error under way, something did fail.
    if error.__context__ or not error.args:
        return False
    words = error.args[0]
    if not isinstance(words, str):
        return False
    if words == ONNXSCRIPT_WORDS or words.startswith(DYNAMO_OPENING):
        return True
    return words in COMMON_WORDS and is_raised_by_harness(functions)


def is_raised_by_harness(functions: list[CodeType]) -> bool:
    """A harness is a function, other than the test, that would have excused a failure."""
    callers = [function for function in functions if function.co_name not in ("fail", "__call__")]
    if not callers or callers[-1].co_name.startswith("test"):
        return False
    return not WAYS_TO_EXCUSE.isdisjoint(callers[-1].co_names)


def mark_expects(item: pytest.Item, error: BaseException) -> bool:
    """Whether an xfail mark is in force, and its `raises` takes this error."""
    mark = item.stash.get(xfailed_key, None)
    if not mark or item.config.getoption("runxfail"):
        return False
    if mark.raises is None:
        return True
    if isinstance(mark.raises, (type, tuple)):
        return isinstance(error, mark.raises)
    return bool(mark.raises.matches(error))
