"""Reading stored tournaments as standings and ratings."""
