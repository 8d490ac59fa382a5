"""No module imports itself through others, even by an import inside a function."""

from graphlib import TopologicalSorter

import grimp


def test_no_import_cycle_between_modules():
    graph = grimp.build_graph("wordkin", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()  # raises CycleError, which lists the modules
