"""The `download` command: fetches the sources of a recipe, and writes a `build.yml` for them."""
