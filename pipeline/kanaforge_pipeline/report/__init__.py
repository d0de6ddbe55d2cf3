"""The fallback report, and the page that shows a build to people."""
