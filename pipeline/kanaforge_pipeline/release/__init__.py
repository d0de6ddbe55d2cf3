"""From finished tables to a published version: index, weights, manifest and gate."""
