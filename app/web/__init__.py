"""HTTP: the JSON API, the pages and the live socket."""
