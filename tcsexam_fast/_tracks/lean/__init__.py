"""The tracks of theorems and open problems."""
