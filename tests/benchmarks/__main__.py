"""Run the benchmarks: python -m tests.benchmarks [SECTION[:ROW,...]]...

With no argument, every section runs. A ROW is the name in the first column, or a glob pattern:

    python -m tests.benchmarks peers growth
    python -m tests.benchmarks peers:hand,startup 'operations:Pile.*'
"""

import platform
import sys
from fnmatch import fnmatchcase

from tests.benchmarks import first_calls, memory, operations, peers, scaling
lazy from tests.benchmarks import grading, uploads

# Each function takes a predicate that tells whether to run the row with a given name.
SECTIONS = frozendict(
    peers=peers.print_comparisons,
    operations=operations.print_operations,
    first_calls=first_calls.print_first_calls,
    growth=scaling.print_growth,
    memory=memory.print_peak_memory,
    cores=lambda is_selected: is_selected("simulation") and scaling.print_parallel_speedup(),
    grading=lambda is_selected: is_selected("class") and grading.show_grading(),
    uploads=lambda is_selected: uploads.print_upload_times(is_selected),
)


def run_section(section_name, row_patterns):
    """Run the rows that match any of `row_patterns`. Exit if a pattern matches no row."""
    row_names = []

    def is_selected(row_name):
        row_names.append(row_name)
        return not row_patterns or any(fnmatchcase(row_name, pattern) for pattern in row_patterns)

    SECTIONS[section_name](is_selected)
    for pattern in row_patterns:
        if not any(fnmatchcase(row_name, pattern) for row_name in row_names):
            sys.exit(f"no row matches {pattern!r}; choose from {', '.join(row_names)}")


def main(arguments):
    selections = [argument.partition(":") for argument in arguments or SECTIONS]
    for section_name, _, _ in selections:
        if section_name not in SECTIONS:
            sys.exit(
                f"{__doc__}\nunknown section {section_name!r}; choose from {', '.join(SECTIONS)}"
            )
    print(f"Python {platform.python_version()}")
    for section_name, _, row_list in selections:
        print()
        run_section(section_name, row_list.split(",") if row_list else [])


if __name__ == "__main__":
    main(sys.argv[1:])
