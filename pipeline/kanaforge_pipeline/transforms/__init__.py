"""The stages of a build as Beam transforms. The work itself is in the other folders."""
