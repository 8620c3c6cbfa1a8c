"""A whole-program linker: typed, commented modules in, the contents of a board's flash out.

Each file is one pass. In order:

    reader     follows imports from the entry, and takes each module through the next four
    host       works out the UPPER_CASE names, and learns which statements have no effect
    scopes     tells globals, locals, attributes and builtins apart
    strip      removes types and docstrings
    fold       inlines constants, and drops the branches that they switch off
    shake      drops what nothing reaches; `tree` indexes what is left
    subset     refuses what is outside the accepted subset of Python
    overlays   sorts what is left into resident code, and code that is loaded on demand
    rename     shortens names; `names` remembers them
    bytecode   compiles
    pairs      packs the bytecode
    main_py    prints the few lines that a board compiles, or assembles, for itself

`v2` runs them all, and lays the result out for `boardkit/loader.py`. `v1` needs neither overlays,
short names nor packing.
"""
