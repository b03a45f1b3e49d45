"""Patch out redundant per-model work in dbt, without changing results.

The patches apply only to this process, so subprocess tests run unpatched dbt.
"""

import gc
from functools import cache

import parsedatetime

import churnline.engine.dbt_runner  # noqa: F401  Imports dbt without loading `.env`.

# isort: split
from dbt.context import providers
from dbt_common import tests
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.events.base_types import BaseEvent, DebugLevel
from dbt_common.events.event_manager import EventManager


def reduce_dbt_overhead():
    # Same as the CLI: each garbage collection traverses millions of long-lived dbt objects.
    gc.set_threshold(5_000_000)
    tests.enable_test_caching()
    # _default_source calls inspect.stack(), which takes a second with pytest's call stack.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    # Every agate type builds these tables of locale constants again.
    parsedatetime.Constants = cache(parsedatetime.Constants)
    providers.statically_parse_unrendered_config = cache(
        providers.statically_parse_unrendered_config
    )
    _memoize_template_compilation()
    _memoize_schema_validation()
    _discard_debug_events()


def _memoize_template_compilation():
    compile_template, compiled = MacroFuzzEnvironment.compile, {}

    def get_compiled(environment, source):
        key = type(environment), source
        if key not in compiled:
            compiled[key] = compile_template(environment, source)
        return compiled[key]

    MacroFuzzEnvironment.compile = get_compiled


def _memoize_schema_validation():
    validate, validated = dbtClassMixin.validate.__func__, set()

    def validate_once(cls, data):
        key = cls, repr(data)
        if key not in validated:
            validate(cls, data)
            validated.add(key)

    dbtClassMixin.validate = classmethod(validate_once)


def _discard_debug_events():
    """Skip the two protobuf messages that dbt builds per debug event, even with no logger."""
    initialize, fire_event = BaseEvent.__init__, EventManager.fire_event

    def initialize_unless_debug(event, *arguments, **fields):
        if not isinstance(event, DebugLevel):
            initialize(event, *arguments, **fields)

    def fire_unless_debug(manager, event, *arguments, **options):
        if not isinstance(event, DebugLevel):
            fire_event(manager, event, *arguments, **options)

    BaseEvent.__init__, EventManager.fire_event = initialize_unless_debug, fire_unless_debug
