"""Shortens the first build after installing, by compiling on a second core."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from wordkin.workers.pool import Pool

_LEAST_MEMORY = 2 << 30  # under a smaller budget, a second compiler's memory would count


@contextmanager
def compiling_ahead(pool: Pool) -> Iterator[None]:
    """Whatever the other process leaves undone, the build compiles for itself."""
    from wordkin.compiling import awaits_caching
    from wordkin.similarity.building.company_kernels import count_company

    spare = pool.budget.threads > 1 and pool.budget.memory >= _LEAST_MEMORY and not pool.cluster
    with ExitStack() as stack:
        if spare and not getattr(sys, "frozen", False) and awaits_caching(count_company):
            command, nowhere = (
                [sys.executable, "-P", "-m", "wordkin.similarity.building.rehearsal"],
                subprocess.DEVNULL,
            )
            with suppress(OSError):
                process = stack.enter_context(
                    subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
                )
                stack.callback(process.kill)
        yield
