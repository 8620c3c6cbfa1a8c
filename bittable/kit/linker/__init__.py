"""A whole-program linker: typed, commented modules in, the contents of a board's flash out.

Each file is one pass. In order:

    reader     follows imports from the entry, and takes each module through the next four
    host       works out the UPPER_CASE names, and learns which statements have no effect
    scopes     tells globals, locals, attributes and builtins apart
    strip      removes types and docstrings
    fold       inlines constants, and drops the branches that they switch off
    shake      drops what nothing reaches
    subset     refuses what is outside the accepted subset of Python
    overlays   sorts what is left into resident code, and code that is loaded on demand
    rename     shortens names; `names` remembers them
    chunks     prints the source in small pieces
    pairs      packs the pieces

`v2` runs them all, and lays the result out for `boardkit/loader.py`. `v1` stops after `subset`,
and hands over to `bytecode`.
"""
