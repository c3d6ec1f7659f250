"""What a run does to the machine: the files that it reads, and those that it writes."""
