"""The HTTP service: health, the guard's API, and the routes on which a platform calls us."""
