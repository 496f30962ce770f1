"""An estimator's parameters: a few of its own, and every option in the library's table."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, Self, TypeVar

import numpy as np
from joblib import cpu_count
from sklearn.base import BaseEstimator, clone

from ._library import InputError
from ._options import options
from ._tables import Columns

OPTIONS = options()
# The parameters that are not options, with their defaults.
_OWN = {"warm_start": False} | dict.fromkeys(
    ["method", "text", "features", "examples", "prior", "random_state", "n_jobs"]
)
_SEEDS = 2**32
Constructor = TypeVar("Constructor", bound=Callable[..., None])


def list_options(constructor: Constructor) -> Constructor:
    """Spells out what `**` stands for in a signature, where scikit-learn and notebooks look."""
    signature = inspect.signature(constructor)
    listed = {name: p for name, p in signature.parameters.items() if p.kind != p.VAR_KEYWORD}
    for name in [*_OWN, *OPTIONS]:
        keyword = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=_OWN.get(name))
        listed.setdefault(name, keyword)
    constructor.__signature__ = signature.replace(parameters=list(listed.values()))  # type: ignore[attr-defined]
    return constructor


class Parameters(BaseEstimator):  # type: ignore[misc]
    """Each is a keyword and an attribute. None leaves its default, or a warm start's value."""

    @list_options
    def __init__(
        self,
        topics: int | Literal["auto"] | None = None,
        *,
        method: Literal["mle", "maxmargin"] | None = None,
        text: Columns = None,
        features: Columns = None,
        examples: Any = None,
        prior: Any = None,
        warm_start: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        **options: Any,
    ) -> None:
        for key in options.keys() - OPTIONS.keys():
            raise InputError(f"there is no option {key!r}; ctrf.options() lists them")
        self.__dict__.update(dict.fromkeys(OPTIONS), **options)
        self.topics = topics
        self.method = method
        self.text = text
        self.features = features
        self.examples = examples
        self.prior = prior
        self.warm_start = warm_start
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def _get_param_names(cls) -> list[str]:
        """A subclass has its parents' too, whether or not its constructor names them."""
        constructors = (vars(base).get("__init__") for base in cls.__mro__)
        listed = filter(None, (getattr(made, "__signature__", None) for made in constructors))
        names = {name for signature in listed for name in signature.parameters} - {"self"}
        return sorted({*super()._get_param_names(), *names})

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """A prior is already fitted, so its own parameters are not there to be searched."""
        parameters = super().get_params(deep)
        return {key: value for key, value in parameters.items() if not key.startswith("prior__")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle lacks the parameters that came after it. Version 0.1 kept its options apart."""
        unset = dict.fromkeys(self._get_param_names()) | _OWN
        options = state.pop("_options", {})
        super().__setstate__(unset | state | options)

    def __sklearn_clone__(self) -> Self:
        """Without the constructor, which in a subclass may fix some options and refuse them."""
        twin = object.__new__(type(self))
        kept = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        prior = kept.pop("prior", None)  # A clone of that would have lost its model.
        twin.__dict__.update({name: clone(value, safe=False) for name, value in kept.items()})
        twin.prior = prior
        return twin

    def _settings(self, *, fitting: bool) -> dict[str, Any]:
        """The options that are set, under the library's names."""
        values = {key: getattr(self, key, None) for key in OPTIONS}
        for alias, key, value in self._aliases(fitting):
            if value is not None:
                if values[key] not in (None, value):
                    raise InputError(f"{alias} and {key} are one option, and differ; set only one")
                values[key] = value
        return {key: value for key, value in values.items() if value is not None}

    def _aliases(self, fitting: bool) -> list[tuple[str, str, Any]]:
        """scikit-learn's names for options: each with the option's key and the value it means."""
        threads, seed = self.n_jobs, self.random_state if fitting else None
        if threads is not None and threads < 0:
            threads = 0 if threads == -1 else max(cpu_count() + 1 + threads, 1)
        if isinstance(seed, np.random.Generator):
            seed = int(seed.integers(_SEEDS))
        elif isinstance(seed, np.random.RandomState):
            seed = int(seed.randint(_SEEDS, dtype=np.int64))
        return [("n_jobs", "threads", threads), ("random_state", "seed", seed)]
