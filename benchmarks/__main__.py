"""Run the benchmarks and print their tables: ``python -m benchmarks [SUITE ...]``."""

import argparse
import importlib
import os
import platform
from concurrent.futures import ProcessPoolExecutor
from importlib import metadata
from pathlib import Path

from threadpoolctl import threadpool_limits

#: A suite is a module whose ``run()`` gives its tables. These need an idle machine.
TIMED = ["lasso", "tall", "searches", "completion", "complexity"]
#: These mostly count successes, which load does not change, so they run last and side by side.
COUNTED = ["debiasing", "worst_case"]
SUITES = TIMED + COUNTED
PACKAGES = ("numpy", "scipy", "scikit-learn", "celer", "skglm", "adelie")


def processor() -> str:
    description = Path("/proc/cpuinfo")
    lines = description.read_text("utf-8").splitlines() if description.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()


def tables(name: str) -> str:
    """Run one suite on one BLAS thread, and give its tables as Markdown."""
    suite = importlib.import_module(f"benchmarks.{name}")
    with threadpool_limits(1):
        return "\n".join(map(str, suite.run()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    chosen = parser.parse_args().suites or SUITES
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()!r}; choose from {', '.join(SUITES)}")
    versions = ", ".join(f"{package} {metadata.version(package)}" for package in PACKAGES)
    print(f"{processor()}, {os.cpu_count()} cores, one BLAS thread.")
    print(f"Python {platform.python_version()}, {versions}.\n", flush=True)
    # No suite runs in this process: importing adelie would pin it and its children to one core.
    for names, at_once in ((TIMED, 1), (COUNTED, len(COUNTED))):
        with ProcessPoolExecutor(at_once) as pool:
            for text in pool.map(tables, [name for name in names if name in chosen]):
                print(text, flush=True)


if __name__ == "__main__":
    main()
