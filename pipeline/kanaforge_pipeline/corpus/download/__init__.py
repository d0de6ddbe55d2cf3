"""The `download` command: fetches Japanese Wikipedia and Aozora Bunko."""
