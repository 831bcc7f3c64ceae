"""Keeping work to one core, or spreading it over several."""
