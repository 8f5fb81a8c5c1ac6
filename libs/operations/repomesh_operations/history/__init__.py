"""What commits and reviews say of files: who knows them, and what changes with them."""
