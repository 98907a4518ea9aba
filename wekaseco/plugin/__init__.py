"""The Weka package: its worker, and how it is built and installed."""
