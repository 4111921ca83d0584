"""A small study of made-up people and papers, to try Perito on."""
