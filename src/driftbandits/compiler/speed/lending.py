"""Hand a value to compiled methods without counting references to it in every round."""

from typing import Any

import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload

from driftbandits.compiler.speed.inlining import INLINED
from driftbandits.twofold import address, lent


@intrinsic
def _uncounted(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fields = cgutils.create_struct_proxy(value)(context, builder, arguments[0])
        fields.meminfo = cgutils.get_null_value(fields.meminfo.type)
        return fields._getvalue()

    return value(value), generate


@overload(lent, jit_options=INLINED, strict=False)
def _lent(value: Any, to: Any) -> Any:
    # A reader's class might store the value, and so gets a counted reference.
    if all(each.is_built_in for each in to):
        return lambda value, to: _uncounted(value)
    return lambda value, to: value


overload(address, strict=False)(lambda arms: lambda arms: np.int64(arms.ctypes.data))
