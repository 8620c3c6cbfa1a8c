"""The web server: routes, sockets, who may open each, and the pages' own files."""
