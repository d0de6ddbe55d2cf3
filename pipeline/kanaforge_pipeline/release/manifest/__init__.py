"""The manifest and the licence notices of a new model."""
