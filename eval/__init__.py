"""Measures wordloom's quality beside its peers. Run it with `make eval DATA=FOLDER`."""
