"""A cache that keeps no model's files mapped, so that Windows can rename or delete them."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, cast
from weakref import WeakKeyDictionary

_MOST_RESULTS = 16  # for one owner


def cached_while_alive[Function: Callable[..., Any]](function: Function) -> Function:
    """Remember results until the first argument is gone. They must not refer to it."""
    owners = WeakKeyDictionary[object, dict[Hashable, Any]]()

    @wraps(function)
    def cached(owner: object, *others: Hashable) -> Any:
        results = owners.get(owner, {})
        if others not in results:  # a new dict, since another thread may be reading this one
            results = dict([*results.items(), (others, function(owner, *others))][-_MOST_RESULTS:])
            owners[owner] = results
        return results[others]

    return cast(Function, cached)
