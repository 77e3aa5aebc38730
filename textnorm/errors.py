"""The earlier import path of the errors, which programs still use. `textnorm` exports them too."""

from textnorm.core.errors import *  # noqa: F403
