"""How each model answers, written out as plain NumPy for users to take away."""

from app.engine.listings import layers, memories, prototypes
from app.engine.listings.listing import Listing, listing_of

__all__ = ["Listing", "layers", "listing_of", "memories", "prototypes"]
