__version__ = "0.3.0"
RELEASE_DATE = "2026-12-30"
