"""How hard a converter searches."""

from kanaforge.decoder.query import SearchLimits

DEFAULT_K = 10
DEFAULT_SEARCH = SearchLimits(k=DEFAULT_K, beam=16, margin=9.0, slack=4.0)
FAST_SEARCH = SearchLimits(k=3, beam=8, margin=6.0, slack=1.9, clear_lead=1.5)
