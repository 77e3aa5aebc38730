"""ByT5 normalizers."""

import textnorm.tasks.learned.pretrained  # noqa: F401 - it names the missing extra
