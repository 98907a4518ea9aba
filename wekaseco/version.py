__version__ = "0.2.0"
RELEASE_DATE = "2026-12-29"
