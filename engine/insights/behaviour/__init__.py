"""What drives visits: the four studies of the SSTREC paper's section 2, and the friend groups."""
