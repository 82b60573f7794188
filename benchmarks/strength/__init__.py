"""How strong and how quick the naval levels are."""
