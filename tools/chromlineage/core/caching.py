"""Memoization of values that several steps derive from an immutable object."""

import functools
from collections.abc import Callable
from threading import Lock
from typing import Any, cast


def cached_on_instance[Function: Callable[..., Any]](function: Function) -> Function:
    """Cache each result on the first argument, as `cached_property` does, so that it is freed with that object."""
    lock = Lock()  # a concurrent caller blocks instead of recomputing the value

    @functools.wraps(function)
    def call_cached(instance: object, *args: Any) -> Any:
        with lock:
            cache = vars(instance).setdefault(f"_cache_of_{function.__qualname__}", {})
            if args not in cache:
                cache[args] = function(instance, *args)
            return cache[args]

    return cast(Function, call_cached)
