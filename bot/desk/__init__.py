"""The agents' side: what they can do with cases and commitments, and what they are shown."""
