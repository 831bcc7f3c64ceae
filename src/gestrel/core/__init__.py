"""The values that cross package borders, and the errors."""
