"""The stages that a TOML file can name: ours, and those of packages with a `textnorm.stages` entry point."""

from collections.abc import Callable
from importlib.metadata import entry_points

from textnorm import numeric
from textnorm.api import load
from textnorm.core.chain import Chain
from textnorm.core.errors import SettingError, unknown
from textnorm.core.stage import Stage
from textnorm.documents.stage import DocumentStage
from textnorm.fst.stage import GrammarStage
from textnorm.pipeline.by_language import ByLanguage
from textnorm.pipeline.function import Function
from textnorm.pipeline.parse import Parse
from textnorm.pipeline.row_filters import Deduplicate, DropRows
from textnorm.pipeline.text_steps import Case, Replace, Trim
from textnorm.tasks.learned.stage import LearnedStage
from textnorm.tasks.pattern_stage import PatternStage
from textnorm.terms import Link, Terms

GROUP = "textnorm.stages"
_NUMERIC: dict[str, type[Stage]] = {
    "zscore": numeric.ZScore,
    "minmax": numeric.MinMax,
    "maxabs": numeric.MaxAbs,
    "decimal_scaling": numeric.DecimalScaling,
    "robust": numeric.Robust,
    "quantile": numeric.Quantile,
    "tokon": numeric.Tokon,
    "log": numeric.Log,
    "box_cox": numeric.BoxCox,
    "yeo_johnson": numeric.YeoJohnson,
    "clip": numeric.Clip,
    "difference": numeric.Difference,
    "rolling": numeric.Rolling,
    "expanding": numeric.Expanding,
    "exponential": numeric.Exponential,
    "previous_day": numeric.PreviousDay,
    "instance_norm": numeric.InstanceNorm,
    "whiten": numeric.Whiten,
}
_EVERYDAY: dict[str, type[Stage]] = {
    "by_language": ByLanguage,
    "parse": Parse,
    "replace": Replace,
    "case": Case,
    "trim": Trim,
    "drop_rows": DropRows,
    "deduplicate": Deduplicate,
}
BUILT_IN: dict[str, tuple[Callable[..., Stage], tuple[type[Stage], ...]]] = {
    "normalize": (load, (GrammarStage, Chain, DocumentStage, LearnedStage, PatternStage, Terms)),
    "link": (Link, (Link,)),
    "function": (Function, (Function,)),
    **{name: (kind, (kind,)) for name, kind in (_NUMERIC | _EVERYDAY).items()},
}


def factory(name: str) -> Callable[..., Stage]:
    """What builds a stage from its settings."""
    if name in BUILT_IN:
        return BUILT_IN[name][0]
    points = entry_points(group=GROUP)
    if name not in points.names:
        raise unknown("stage", name, [*BUILT_IN, *points.names])
    try:
        return points[name].load()  # type: ignore[no-any-return]
    except Exception as error:
        raise SettingError(
            f"the stage {name!r} failed to load from {points[name].value}: {error}. Reinstall it."
        ) from None


def name_of(stage: Stage) -> str:
    for name, (_, kinds) in BUILT_IN.items():
        if type(stage) in kinds:
            return name
    for point in entry_points(group=GROUP):
        # Only a package that could hold the class is loaded.
        if type(stage).__module__.partition(".")[0] == point.module.partition(".")[0] and point.load() is type(stage):
            return point.name
    raise SettingError(f"{type(stage).__name__} cannot be saved. List its class under the entry point group {GROUP}.")
