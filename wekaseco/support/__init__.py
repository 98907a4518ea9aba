"""What any part may need: errors, options, progress, files, and compiling and loading kernels."""
