"""What runs in the app's Worker, on Pyodide. It is to the app what `cli` is to a terminal."""
